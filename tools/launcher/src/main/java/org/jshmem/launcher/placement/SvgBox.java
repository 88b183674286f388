package org.jshmem.launcher.placement;

import java.util.ArrayList;
import java.util.List;

/**
 * A rectangle of SVG with its size. Pictures are composed from these, innermost first.
 *
 * @param svg drawn from the origin
 */
record SvgBox(int width, int height, String svg) {
    static final int GAP = 4;
    static final int LINE = 18;

    /** A little more than the average width of a character in the pictures' font. */
    private static final double CHARACTER = 6.6;

    static int widthOf(String text) {
        return (int) Math.ceil(text.length() * CHARACTER) + 2 * GAP;
    }

    static SvgBox text(String text) {
        return new SvgBox(widthOf(text), LINE, "<text x=\"" + GAP + "\" y=\"13\">" + escape(text) + "</text>");
    }

    /** A filled box of one line, at least {@code width} wide. */
    static SvgBox label(String text, String fill, int width) {
        return text(text).widen(width).filled(fill);
    }

    /** Boxes from top to bottom. */
    static SvgBox column(List<SvgBox> boxes, int gap) {
        StringBuilder svg = new StringBuilder();
        int width = 0;
        int y = 0;
        for (SvgBox box : boxes) {
            svg.append(box.at(0, y));
            width = Math.max(width, box.width);
            y += box.height + gap;
        }
        return new SvgBox(width, Math.max(0, y - gap), svg.toString());
    }

    static SvgBox row(List<SvgBox> boxes) {
        StringBuilder svg = new StringBuilder();
        int height = 0;
        int x = 0;
        for (SvgBox box : boxes) {
            svg.append(box.at(x, 0));
            height = Math.max(height, box.height);
            x += box.width + GAP;
        }
        return new SvgBox(Math.max(0, x - GAP), height, svg.toString());
    }

    /** As few rows as fit in {@code maxWidth}, of about equal length. */
    static SvgBox rows(List<SvgBox> boxes, int maxWidth) {
        int rows = wrap(boxes, maxWidth).size();
        int width = maxWidth;
        while (width > GAP && wrap(boxes, width - GAP).size() == rows) {
            width -= GAP;
        }
        return column(wrap(boxes, width).stream().map(SvgBox::row).toList(), 3 * GAP);
    }

    SvgBox widen(int atLeast) {
        return new SvgBox(Math.max(width, atLeast), height, svg);
    }

    SvgBox bold() {
        return new SvgBox(width, height, "<g font-weight=\"bold\">" + svg + "</g>");
    }

    /** This inside a box with a title. */
    SvgBox framed(String title, String fill) {
        SvgBox content = column(List.of(text(title), new SvgBox(width + 2 * GAP, height + GAP, at(GAP, 0))), 0);
        return content.filled(fill);
    }

    /** Browsers show the text when the pointer rests on the box. */
    SvgBox withTooltip(String text) {
        return new SvgBox(width, height, "<g><title>" + escape(text) + "</title>" + svg + "</g>");
    }

    String document(String title) {
        String size = "width=\"" + (width + 2 * GAP) + "\" height=\"" + (height + 2 * GAP) + "\"";
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" " + size + " viewBox=\"0 0 " + (width + 2 * GAP) + " "
                + (height + 2 * GAP)
                + "\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"11\" role=\"img\">\n"
                + "<title>" + escape(title) + "</title>\n<rect " + size + " fill=\"#fff\"/>\n"
                + at(GAP, GAP) + "\n</svg>\n";
    }

    private SvgBox filled(String fill) {
        String box = "<rect x=\".5\" y=\".5\" width=\"" + (width - 1) + "\" height=\"" + (height - 1) + "\" fill=\""
                + fill + "\" stroke=\"#777\"/>";
        return new SvgBox(width, height, box + svg);
    }

    private String at(int x, int y) {
        return x == 0 && y == 0 ? svg : "<g transform=\"translate(" + x + " " + y + ")\">" + svg + "</g>\n";
    }

    private static List<List<SvgBox>> wrap(List<SvgBox> boxes, int maxWidth) {
        List<List<SvgBox>> rows = new ArrayList<>();
        int x = 0;
        for (SvgBox box : boxes) {
            if (rows.isEmpty() || x + box.width > maxWidth) {
                rows.add(new ArrayList<>());
                x = 0;
            }
            rows.getLast().add(box);
            x += box.width + GAP;
        }
        return rows;
    }

    /** The result is ASCII, so the picture survives whatever encoding the terminal has. */
    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (c < ' ') {
                escaped.append(' ');
            } else if (c > '~' || c == '<' || c == '>' || c == '&') {
                escaped.append("&#").append(c).append(';');
            } else {
                escaped.append((char) c);
            }
        });
        return escaped.toString();
    }
}
