package org.jshmem.benchmarks.summary;

import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;

/** A bar per measurement and transport, from 1x to its speed-up, on a logarithmic axis. */
final class SpeedupPlot {
    private static final int WIDTH = 760;
    private static final int TOP = 56;
    private static final int LINE = 28;

    private SpeedupPlot() {}

    static String of(List<ComparisonRow> rows) {
        Collection<List<ComparisonRow>> sections =
                ComparisonRow.group(rows, row -> row.ours().section());
        int lines = ComparisonRow.group(
                        rows, row -> List.of(row.ours().section(), row.ours().name()))
                .size();
        int bottom = TOP + LINE * (lines + sections.size());
        Svg.Axis axis = Svg.Axis.around(
                DoubleStream.concat(rows.stream().mapToDouble(ComparisonRow::speedup), DoubleStream.of(1)),
                160,
                WIDTH - 50);

        Svg svg = new Svg();
        svg.heading(12, 22, "Speed-up of JSHMEM over its best rival (right of 1x is faster)");
        svg.key(WIDTH - 190, 22, Svg.BLUE, "shared memory");
        svg.key(WIDTH - 65, 22, Svg.ORANGE, "TCP");
        for (double tick : axis.ticks(10)) {
            svg.line(axis.at(tick), TOP, axis.at(tick), bottom, Svg.GRID, 1);
            svg.text(axis.at(tick), TOP - 6, "middle", ComparisonTables.number(tick) + "x");
        }
        double y = TOP - LINE / 2.0;
        for (List<ComparisonRow> section : sections) {
            y += LINE;
            svg.heading(12, y + 8, section.getFirst().ours().section());
            for (List<ComparisonRow> line :
                    ComparisonRow.group(section, row -> row.ours().name())) {
                y += LINE;
                svg.text(24, y + 4, "start", line.getFirst().ours().name());
                for (ComparisonRow row : line) {
                    bar(svg, axis, y, row);
                }
            }
        }
        svg.line(axis.at(1), TOP, axis.at(1), bottom, Svg.INK, 1);
        return svg.finish(WIDTH, bottom + 12);
    }

    private static void bar(Svg svg, Svg.Axis axis, double middle, ComparisonRow row) {
        boolean shm = row.ours().transport().equals("shm");
        boolean faster = row.speedup() >= 1;
        double y = middle + (shm ? -5.5 : 5.5);
        double x = axis.at(row.speedup());
        svg.line(axis.at(1), y, x, y, shm ? Svg.BLUE : Svg.ORANGE, 10);
        svg.text(x + (faster ? 4 : -4), y + 4, faster ? "start" : "end", ComparisonTables.number(row.speedup()) + "x");
    }
}
