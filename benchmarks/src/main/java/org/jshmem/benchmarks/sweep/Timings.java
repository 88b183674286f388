package org.jshmem.benchmarks.sweep;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One collective's times, by algorithm, size and pass. In a pass, each algorithm has one turn. */
final class Timings {
    static final String DEFAULT = "default";

    enum TimingsFormat {
        TABLE,
        TSV
    }

    private record TimingsCell(String algorithm, long size) {}

    private final String collective;
    private final long[] sizes;
    private final List<String> algorithms;
    private final Map<TimingsCell, List<Double>> turns = new HashMap<>();

    Timings(String collective, long[] sizes, List<String> algorithms) {
        this.collective = collective;
        this.sizes = sizes;
        this.algorithms = List.copyOf(algorithms);
    }

    void add(String algorithm, long size, double nanos) {
        turns(algorithm, size).add(nanos);
    }

    /** The default's median, times the median ratio to the default within a pass, in which the machine's drift cancels. */
    double nanos(String algorithm, long size) {
        List<Double> own = turns(algorithm, size);
        List<Double> standard = turns(DEFAULT, size);
        return median(standard.stream().mapToDouble(nanos -> nanos))
                * median(IntStream.range(0, own.size()).mapToDouble(pass -> own.get(pass) / standard.get(pass)));
    }

    void print(TimingsFormat format, String job) {
        if (format == TimingsFormat.TSV) {
            printTsv();
        } else {
            printTable(job);
        }
    }

    private void printTsv() {
        for (long size : sizes) {
            for (String algorithm : algorithms) {
                String name = collective + "/" + size + "/" + algorithm;
                IO.println(String.format(Locale.ROOT, "%s\t%.1f\tns/op", name, nanos(algorithm, size)));
            }
        }
    }

    private void printTable(String job) {
        IO.println(collective + " on " + job + "; microseconds per call");
        StringBuilder head = new StringBuilder("     bytes");
        algorithms.forEach(algorithm -> head.append(cell(algorithm, algorithm)));
        IO.println(head.append("  default/best"));
        for (long size : sizes) {
            StringBuilder row = new StringBuilder(String.format(Locale.ROOT, "%10d", size));
            double best = Double.POSITIVE_INFINITY;
            for (String algorithm : algorithms) {
                double nanos = nanos(algorithm, size);
                best = algorithm.equals(DEFAULT) ? best : Math.min(best, nanos);
                row.append(cell(algorithm, String.format(Locale.ROOT, "%.2f", nanos / 1000)));
            }
            IO.println(row.append(String.format(Locale.ROOT, "%14.2f", nanos(DEFAULT, size) / best)));
        }
        IO.println();
    }

    private List<Double> turns(String algorithm, long size) {
        return turns.computeIfAbsent(new TimingsCell(algorithm, size), _ -> new ArrayList<>());
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }

    private static String cell(String column, String text) {
        return " ".repeat(Math.max(2, Math.max(9, column.length()) + 2 - text.length())) + text;
    }
}
