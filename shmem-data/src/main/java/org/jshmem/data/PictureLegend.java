package org.jshmem.data;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;

/** The strip below a grid's picture: the colour scale, with the values at its ends. It has its own small font. */
final class PictureLegend {
    private static final String CHARACTERS = "0123456789.-+E";

    /** The rows of all those characters, side by side. */
    private static final List<String> FONT = List.of(
            " ###    #    ###  ####     #  #####  ###  #####  ###   ###                    ##### ",
            "#   #  ##   #   #     #   ##  #     #         # #   # #   #               #   #     ",
            "#   #   #       #     #  # #  ####  #        #  #   # #   #               #   #     ",
            "#   #   #     ##   ###  #  #      # ####    #    ###   ####       ##### ##### ####  ",
            "#   #   #    #        # #####     # #   #   #   #   #     #               #   #     ",
            "#   #   #   #         #    #  #   # #   #  #    #   #     #  ##           #   #     ",
            " ###   ###  ##### ####     #   ###   ###   #     ###   ###   ##               ##### ");

    private static final int FONT_COLUMNS = 6;
    private static final int MAGNIFICATION = 2;
    private static final int MARGIN = 8;
    private static final int BAR_HEIGHT = 14;
    private static final int TEXT_TOP = MARGIN + BAR_HEIGHT + MARGIN;
    private static final int LEAST_WIDTH = 256;
    private static final int LEAST_DIGITS = 4;
    private static final int DIGITS_OF_A_DOUBLE = 17;

    static final int HEIGHT = TEXT_TOP + FONT.size() * MAGNIFICATION + MARGIN;

    final String low;
    final String high;

    /** A range with no finite value in it gets no numbers. Two different ends get enough digits to differ. */
    PictureLegend(double least, double greatest) {
        int digits = LEAST_DIGITS;
        while (least < greatest
                && digits < DIGITS_OF_A_DOUBLE
                && text(least, digits).equals(text(greatest, digits))) {
            digits++;
        }
        low = least > greatest ? "" : text(least, digits);
        high = least > greatest ? "" : text(greatest, digits);
    }

    int leastWidth() {
        return Math.max(LEAST_WIDTH, width(low + "  " + high) + 2 * MARGIN);
    }

    /** Its rows, which are at least {@link #leastWidth} long. */
    byte[][] draw(int width) {
        byte[][] rows = new byte[HEIGHT][width];
        for (int y = 0; y < HEIGHT; y++) {
            Arrays.fill(rows[y], ColourScale.PAPER);
            for (int x = MARGIN; y >= MARGIN && y < MARGIN + BAR_HEIGHT && x < width - MARGIN; x++) {
                rows[y][x] = ColourScale.colourOf(x, MARGIN, width - MARGIN - 1);
            }
        }
        write(rows, low, MARGIN);
        write(rows, high, width - MARGIN - width(high));
        return rows;
    }

    private static void write(byte[][] rows, String text, int left) {
        for (int y = 0; y < FONT.size() * MAGNIFICATION; y++) {
            for (int x = 0; x < width(text); x++) {
                int column = x / MAGNIFICATION;
                int character = CHARACTERS.indexOf(text.charAt(column / FONT_COLUMNS));
                if (FONT.get(y / MAGNIFICATION).charAt(character * FONT_COLUMNS + column % FONT_COLUMNS) == '#') {
                    rows[TEXT_TOP + y][left + x] = ColourScale.INK;
                }
            }
        }
    }

    private static int width(String text) {
        return text.length() * FONT_COLUMNS * MAGNIFICATION;
    }

    private static String text(double value, int digits) {
        BigDecimal rounded =
                BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
        return Math.abs(value) >= 1 && Math.abs(value) < 1e7 ? rounded.toPlainString() : rounded.toString();
    }
}
