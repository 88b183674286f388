package org.jshmem.monitoring.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.mca.Values;
import org.jshmem.monitoring.profile.Flow;
import org.jshmem.monitoring.profile.Histogram;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.Profile;

/** The CSV files. Every row starts with a phase, a PE and its host. */
enum Table {
    TRAFFIC("peer,peer_host,transport,operation,count,bytes"),
    SIZES("operation,min_bytes,max_bytes,count,bytes"),
    WAITS("wait,count,nanos,phase_nanos"),
    COLLECTIVES("team,routine,calls,nanos,bytes");

    private final String columns;

    Table(String columns) {
        this.columns = columns;
    }

    void write(Run run, Writer out) throws IOException {
        out.write("phase,pe,host," + columns + "\n");
        for (Profile profile : run.profiles()) {
            int rank = profile.origin().rank();
            for (Phase phase : profile.phases()) {
                String start = cells(List.of(phase.name(), rank, profile.hosts().get(rank)));
                for (List<?> row : rows(profile, phase)) {
                    out.write(start + "," + cells(row) + "\n");
                }
            }
        }
    }

    private List<List<?>> rows(Profile profile, Phase phase) {
        List<List<?>> rows = new ArrayList<>();
        switch (this) {
            case TRAFFIC -> phase.flows().forEach(flow -> rows.add(traffic(profile, flow)));
            case SIZES -> Stream.of(Operation.values()).forEach(operation -> sizes(phase, operation, rows));
            case WAITS ->
                phase.waits()
                        .forEach((wait, times) ->
                                rows.add(List.of(Values.name(wait), times.count(), times.sum(), phase.nanos())));
            case COLLECTIVES ->
                phase.teams()
                        .forEach(total -> rows.add(List.of(
                                total.team().label(), total.routine(), total.calls(), total.nanos(), total.bytes())));
        }
        return rows;
    }

    private static List<?> traffic(Profile profile, Flow flow) {
        return List.of(
                flow.peer(),
                profile.hosts().get(flow.peer()),
                profile.transports().get(flow.peer()),
                Values.name(flow.operation()),
                flow.sizes().count(),
                flow.sizes().sum());
    }

    private static void sizes(Phase phase, Operation operation, List<List<?>> rows) {
        Histogram sizes = phase.flows().stream()
                .filter(flow -> flow.operation() == operation)
                .map(Flow::sizes)
                .reduce(Histogram.EMPTY, Histogram::plus);
        for (int bucket = 0; bucket < sizes.limit(); bucket++) {
            if (sizes.count(bucket) > 0) {
                rows.add(List.of(
                        Values.name(operation),
                        Histogram.floorOf(bucket),
                        Histogram.floorOf(bucket + 1) - 1,
                        sizes.count(bucket),
                        sizes.sum(bucket)));
            }
        }
    }

    private static String cells(List<?> values) {
        return values.stream()
                .map(value -> value instanceof String text ? quoted(text) : value.toString())
                .collect(Collectors.joining(","));
    }

    /** A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
    static String quoted(String text) {
        String start = text.stripLeading();
        boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
        String safe = formula ? "'" + text : text;
        boolean plain = safe.chars().noneMatch(c -> c == '"' || c == ',' || c == ';' || c < ' ');
        return plain ? safe : '"' + safe.replace("\"", "\"\"") + '"';
    }
}
