package org.jshmem.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.TaskTotal;

/** The CSV files. Every row starts with a phase, a PE and its host. */
enum CsvTables {
    TRAFFIC("peer,peer_host,transport,operation,count,bytes"),
    SIZES("operation,min_bytes,max_bytes,count,bytes"),
    WAITS("wait,count,nanos,phase_nanos"),
    COLLECTIVES("team,routine,calls,nanos,bytes"),
    TASKS("tasks,busy_nanos,idle_nanos"),
    TIME("state,place,nanos"),
    WORK("kind,name,items,nanos,outcome");

    private final String columns;

    CsvTables(String columns) {
        this.columns = columns;
    }

    void write(RecordedRun run, Writer out) throws IOException {
        out.write("phase,pe,host," + columns + "\n");
        for (Profile profile : run.profiles()) {
            int rank = profile.origin().rank();
            for (PhaseProfile phase : profile.phases()) {
                String start = cells(List.of(phase.name(), rank, profile.hosts().get(rank)));
                for (List<?> row : rows(profile, phase)) {
                    out.write(start + "," + cells(row) + "\n");
                }
            }
        }
    }

    private List<List<?>> rows(Profile profile, PhaseProfile phase) {
        List<List<?>> rows = new ArrayList<>();
        switch (this) {
            case TRAFFIC -> phase.flows().forEach(flow -> rows.add(traffic(profile, flow)));
            case SIZES -> Stream.of(OperationKind.values()).forEach(operation -> sizes(phase, operation, rows));
            case WAITS ->
                phase.waits()
                        .forEach((wait, times) ->
                                rows.add(List.of(ValueFormats.name(wait), times.count(), times.sum(), phase.nanos())));
            case TASKS -> {
                TaskTotal tasks = phase.tasks();
                if (!tasks.isEmpty()) {
                    rows.add(List.of(tasks.count(), tasks.busyNanos(), tasks.idleNanos()));
                }
            }
            case TIME -> {
                Stream.of(WaitCause.values())
                        .forEach(cause -> rows.add(List.of("waiting", cause.label(), cause.in(phase))));
                Stream.of(WorkPlace.values())
                        .forEach(place -> rows.add(List.of("working", place.label(), place.in(phase))));
                rows.removeIf(row -> row.getLast().equals(0L));
            }
            case WORK ->
                phase.work()
                        .forEach(work -> rows.add(List.of(
                                ValueFormats.name(work.kind()),
                                work.name(),
                                work.items(),
                                work.nanos(),
                                work.outcome())));
            case COLLECTIVES ->
                phase.teams()
                        .forEach(total -> rows.add(List.of(
                                total.team().label(), total.routine(), total.calls(), total.nanos(), total.bytes())));
        }
        return rows;
    }

    private static List<?> traffic(Profile profile, PeerTraffic flow) {
        return List.of(
                flow.peer(),
                profile.hosts().get(flow.peer()),
                profile.transports().get(flow.peer()),
                ValueFormats.name(flow.operation()),
                flow.sizes().count(),
                flow.sizes().sum());
    }

    private static void sizes(PhaseProfile phase, OperationKind operation, List<List<?>> rows) {
        PowerOfTwoHistogram sizes = phase.flows().stream()
                .filter(flow -> flow.operation() == operation)
                .map(PeerTraffic::sizes)
                .reduce(PowerOfTwoHistogram.EMPTY, PowerOfTwoHistogram::plus);
        for (int bucket = 0; bucket < sizes.limit(); bucket++) {
            if (sizes.count(bucket) > 0) {
                rows.add(List.of(
                        ValueFormats.name(operation),
                        PowerOfTwoHistogram.floorOf(bucket),
                        PowerOfTwoHistogram.floorOf(bucket + 1) - 1,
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
