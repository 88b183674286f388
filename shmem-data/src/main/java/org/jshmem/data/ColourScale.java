package org.jshmem.data;

/**
 * The palette of a grid's picture. The scale runs from dark violet through blue and green to light yellow, along a helix
 * in the Oklab colour space. Its steps therefore look equal, and it gets lighter all the way, so that it survives grey
 * printing and colour blindness.
 */
final class ColourScale {
    static final int STEPS = 253;
    static final byte NOT_A_NUMBER = (byte) 253;
    static final byte INK = (byte) 254;
    static final byte PAPER = (byte) 255;

    private static final double DARKEST = 0.28;
    private static final double LIGHTEST = 0.93;
    private static final double CHROMA = 0.1;
    private static final double FIRST_HUE_DEGREES = 305;
    private static final double LAST_HUE_DEGREES = 100;

    private ColourScale() {}

    /** An infinity gets the colour of the range's end, and a range of one value the colour of the middle. */
    static byte colourOf(double value, double least, double greatest) {
        if (Double.isNaN(value)) {
            return NOT_A_NUMBER;
        }
        // Halving keeps the difference of two huge numbers finite.
        double scale = Double.isInfinite(greatest - least) ? 0.5 : 1;
        double share = Double.isInfinite(value)
                ? Math.signum(value)
                : least < greatest ? (scale * value - scale * least) / (scale * greatest - scale * least) : 0.5;
        return (byte) Math.clamp((long) (share * STEPS), 0, STEPS - 1);
    }

    /** The red, green and blue of each of the 256 colours. */
    static byte[] palette() {
        byte[] palette = new byte[3 * 256];
        for (int step = 0; step < STEPS; step++) {
            double share = step / (STEPS - 1.0);
            double hue = Math.toRadians(FIRST_HUE_DEGREES + share * (LAST_HUE_DEGREES - FIRST_HUE_DEGREES));
            double lightness = DARKEST + share * (LIGHTEST - DARKEST);
            setFromOklab(palette, step, lightness, CHROMA * StrictMath.cos(hue), CHROMA * StrictMath.sin(hue));
        }
        set(palette, NOT_A_NUMBER, 1, 0, 0);
        set(palette, PAPER, 1, 1, 1);
        return palette;
    }

    /** The two matrices are those that define Oklab. */
    private static void setFromOklab(byte[] palette, int colour, double lightness, double a, double b) {
        double l = StrictMath.pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
        double m = StrictMath.pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
        double s = StrictMath.pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
        set(
                palette,
                colour,
                4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
                -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
                -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
    }

    /** Takes intensities of light, and stores them as sRGB. */
    private static void set(byte[] palette, int colour, double... intensities) {
        for (int channel = 0; channel < 3; channel++) {
            double light = Math.clamp(intensities[channel], 0, 1);
            double coded = light <= 0.0031308 ? 12.92 * light : 1.055 * StrictMath.pow(light, 1 / 2.4) - 0.055;
            palette[3 * (colour & 0xFF) + channel] = (byte) Math.round(255 * coded);
        }
    }
}
