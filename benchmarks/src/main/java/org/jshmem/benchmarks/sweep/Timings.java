package org.jshmem.benchmarks.sweep;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One collective's times, by algorithm, round and size. It is empty in a JVM that does not run PE 0. */
final class Timings {
    static final String DEFAULT = "default";

    enum Format {
        TABLE,
        TSV
    }

    private final String collective;
    private final long[] sizes;
    private final Map<String, List<double[]>> rounds = new LinkedHashMap<>();
    private String job = "";

    Timings(String collective, long[] sizes) {
        this.collective = collective;
        this.sizes = sizes;
    }

    synchronized void add(String job, String algorithm, double[] nanosBySize) {
        this.job = job;
        rounds.computeIfAbsent(algorithm, _ -> new ArrayList<>()).add(nanosBySize);
    }

    synchronized void print(Format format) {
        if (format == Format.TSV) {
            printTsv();
        } else if (!rounds.isEmpty()) {
            printTable();
        }
    }

    private void printTsv() {
        for (int size = 0; size < sizes.length; size++) {
            for (String algorithm : rounds.keySet()) {
                String name = collective + "/" + sizes[size] + "/" + algorithm;
                IO.println(String.format(Locale.ROOT, "%s\t%.1f\tns/op", name, median(algorithm, size)));
            }
        }
    }

    private void printTable() {
        IO.println(collective + " on " + job + "; microseconds per call");
        StringBuilder head = new StringBuilder("     bytes");
        rounds.keySet().forEach(algorithm -> head.append(cell(algorithm, algorithm)));
        IO.println(head.append("  default/best"));
        for (int size = 0; size < sizes.length; size++) {
            StringBuilder row = new StringBuilder(String.format(Locale.ROOT, "%10d", sizes[size]));
            double best = Double.POSITIVE_INFINITY;
            for (String algorithm : rounds.keySet()) {
                double nanos = median(algorithm, size);
                best = algorithm.equals(DEFAULT) ? best : Math.min(best, nanos);
                row.append(cell(algorithm, String.format(Locale.ROOT, "%.2f", nanos / 1000)));
            }
            IO.println(row.append(String.format(Locale.ROOT, "%14.2f", median(DEFAULT, size) / best)));
        }
        IO.println();
    }

    private double median(String algorithm, int size) {
        double[] nanos = rounds.getOrDefault(algorithm, List.of()).stream()
                .mapToDouble(round -> round[size])
                .sorted()
                .toArray();
        return nanos[nanos.length / 2];
    }

    private static String cell(String column, String text) {
        return " ".repeat(Math.max(2, Math.max(9, column.length()) + 2 - text.length())) + text;
    }
}
