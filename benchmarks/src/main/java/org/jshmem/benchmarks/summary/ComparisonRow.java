package org.jshmem.benchmarks.summary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One measurement over one transport: our median, and that of the rival whose median is best. */
record ComparisonRow(MeasuredRun ours, MeasuredRun rival, int runs) {
    private static final String US = "JSHMEM";

    /** Ends the name of a plain Java loop that shows a row's limit. It is set against the rival of that row. */
    private static final String BARE = "-bare";

    /** The rows for which both sides have a figure, in the order of their first runs. A bare loop follows its row. */
    static List<ComparisonRow> of(List<MeasuredRun> runs) {
        return group(
                        runs,
                        run -> List.of(
                                run.section(), run.transport(), run.name().replace(BARE, "")))
                .stream()
                .flatMap(related -> Stream.of(false, true)
                        .map(bare -> related.stream()
                                .filter(run ->
                                        !run.system().equals(US) || run.name().endsWith(BARE) == bare)
                                .toList()))
                .flatMap(same -> compare(same).stream())
                .toList();
    }

    /** Groups items that have the same key, and keeps their order. */
    static <T> Collection<List<T>> group(List<T> items, Function<T, Object> key) {
        return items.stream()
                .collect(groupingBy(key, LinkedHashMap::new, toList()))
                .values();
    }

    double speedup() {
        return ours.isRate() ? ours.value() / rival.value() : rival.value() / ours.value();
    }

    /** Whether it belongs to the size sweep, whose names are like put/4096. */
    boolean isSize() {
        return ours.name().contains("/");
    }

    boolean isBare() {
        return ours.name().endsWith(BARE);
    }

    private static Optional<ComparisonRow> compare(List<MeasuredRun> same) {
        Collection<List<MeasuredRun>> systems = group(same, MeasuredRun::system);
        int runs = systems.stream().mapToInt(List::size).min().orElse(0);
        List<MeasuredRun> medians = systems.stream().map(ComparisonRow::median).toList();
        Optional<MeasuredRun> rival = medians.stream()
                .filter(run -> !run.system().equals(US))
                .min(Comparator.comparingDouble(run -> run.isRate() ? -run.value() : run.value()));
        return medians.stream()
                .filter(run -> run.system().equals(US))
                .findFirst()
                .flatMap(ours -> rival.map(best -> new ComparisonRow(ours, best, runs)));
    }

    private static MeasuredRun median(List<MeasuredRun> runs) {
        double[] values = runs.stream().mapToDouble(MeasuredRun::value).sorted().toArray();
        double median = (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
        MeasuredRun any = runs.getFirst();
        return new MeasuredRun(any.section(), any.transport(), any.system(), any.name(), median, any.unit());
    }
}
