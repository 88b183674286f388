package org.jshmem.benchmarks.summary;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Bandwidth against size, both logarithmic, in a panel per operation and transport. */
final class SizePlot {
    private static final int PANEL_WIDTH = 380;
    private static final int PANEL_HEIGHT = 250;
    private static final int TOP = 36;

    private SizePlot() {}

    static String of(List<ComparisonRow> rows) {
        Svg svg = new Svg();
        svg.heading(12, 22, "Bandwidth in GB/s, by size");
        svg.key(2 * PANEL_WIDTH - 220, 22, Svg.BLUE, "JSHMEM");
        svg.key(2 * PANEL_WIDTH - 130, 22, Svg.ORANGE, "best Open MPI");
        int panels = 0;
        for (List<ComparisonRow> panel : ComparisonRow.group(rows, SizePlot::title)) {
            draw(svg, panel, panels % 2 * PANEL_WIDTH, TOP + panels / 2 * PANEL_HEIGHT);
            panels++;
        }
        return svg.finish(2 * PANEL_WIDTH, TOP + Math.ceilDiv(panels, 2) * PANEL_HEIGHT);
    }

    private static void draw(Svg svg, List<ComparisonRow> panel, int left, int top) {
        List<ComparisonRow> rows = panel.stream()
                .sorted(Comparator.comparingLong(row -> bytes(row.ours())))
                .toList();
        long least = bytes(rows.getFirst().ours());
        long most = Math.max(2 * least, bytes(rows.getLast().ours()));
        Svg.Axis x = new Svg.Axis((double) least, (double) most, left + 56, left + PANEL_WIDTH - 16);
        Svg.Axis y = Svg.Axis.around(
                rows.stream().flatMapToDouble(row -> DoubleStream.of(bandwidth(row.ours()), bandwidth(row.rival()))),
                top + PANEL_HEIGHT - 30,
                top + 28);
        svg.heading(x.from(), top + 18, title(rows.getFirst()));
        for (double tick : x.ticks(16)) {
            svg.line(x.at(tick), y.from(), x.at(tick), y.to(), Svg.GRID, 1);
            svg.text(x.at(tick), y.from() + 15, "middle", size((long) tick));
        }
        for (double tick : y.ticks(10)) {
            svg.line(x.from(), y.at(tick), x.to(), y.at(tick), Svg.GRID, 1);
            svg.text(x.from() - 5, y.at(tick) + 4, "end", ComparisonTables.number(tick));
        }
        curve(svg, rows, ComparisonRow::rival, x, y, Svg.ORANGE);
        curve(svg, rows, ComparisonRow::ours, x, y, Svg.BLUE);
    }

    private static void curve(
            Svg svg,
            List<ComparisonRow> rows,
            Function<ComparisonRow, MeasuredRun> side,
            Svg.Axis x,
            Svg.Axis y,
            String colour) {
        for (int i = 1; i < rows.size(); i++) {
            MeasuredRun a = side.apply(rows.get(i - 1));
            MeasuredRun b = side.apply(rows.get(i));
            svg.line(
                    x.at((double) bytes(a)),
                    y.at(bandwidth(a)),
                    x.at((double) bytes(b)),
                    y.at(bandwidth(b)),
                    colour,
                    2);
        }
    }

    private static String title(ComparisonRow row) {
        return row.ours().name().split("/")[0] + " over " + row.ours().transport();
    }

    private static long bytes(MeasuredRun run) {
        return Long.parseLong(run.name().split("/")[1]);
    }

    private static double bandwidth(MeasuredRun run) {
        return (double) bytes(run) / run.value();
    }

    private static String size(long bytes) {
        if (bytes >= 1 << 20) {
            return (bytes >> 20) + " MiB";
        }
        return bytes >= 1 << 10 ? (bytes >> 10) + " KiB" : bytes + " B";
    }
}
