package org.jshmem.benchmarks.summary;

import java.util.Locale;
import java.util.stream.DoubleStream;

/** The few shapes that the plots are made of. Text must need no escaping. */
final class Svg {
    static final String BLUE = "#1f6fb5";
    static final String ORANGE = "#e08214";
    static final String GRID = "#dddddd";
    static final String INK = "#222222";

    /** A logarithmic axis, which draws the value min at pixel from, and max at pixel to. */
    record Axis(double min, double max, double from, double to) {
        /** The axis between the two powers of ten that enclose the values. */
        static Axis around(DoubleStream values, double from, double to) {
            var powers = values.map(Math::log10).summaryStatistics();
            return new Axis(
                    Math.pow(10, Math.ceil(powers.getMin()) - 1),
                    Math.pow(10, Math.floor(powers.getMax()) + 1),
                    from,
                    to);
        }

        double at(double value) {
            return from + (to - from) * Math.log(value / min) / Math.log(max / min);
        }

        double[] ticks(double factor) {
            return DoubleStream.iterate(min, tick -> tick <= max * 1.001, tick -> tick * factor)
                    .toArray();
        }
    }

    private final StringBuilder body = new StringBuilder();

    void line(double x1, double y1, double x2, double y2, String colour, double width) {
        body.append(String.format(
                Locale.ROOT,
                "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%.1f'/>\n",
                x1,
                y1,
                x2,
                y2,
                colour,
                width));
    }

    void text(double x, double y, String anchor, String text) {
        body.append(
                String.format(Locale.ROOT, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, text));
    }

    void heading(double x, double y, String text) {
        text(x, y, "start", "<tspan font-weight='bold' font-size='13'>" + text + "</tspan>");
    }

    void key(double x, double y, String colour, String text) {
        line(x, y - 4, x + 18, y - 4, colour, 8);
        text(x + 23, y, "start", text);
    }

    String finish(int width, int height) {
        return "<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "' viewBox='0 0 "
                + width
                + " " + height + "' font-family='sans-serif' font-size='11' fill='" + INK + "'>\n"
                + "<rect width='100%' height='100%' fill='white'/>\n" + body + "</svg>\n";
    }
}
