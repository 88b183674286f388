package org.jshmem.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceFile;

/** Exports a run's traces in the Trace Event JSON that Perfetto and chrome://tracing open. Each PE is a process. */
final class PerfettoExport {
    /** More would make a file that a browser cannot load. */
    static final int MAX_EVENTS = 2_000_000;

    /** One PE's events are held at a time, at about 140 bytes each, and may fill a third of the Java heap. */
    private static final int HEAP_BYTES_PER_EVENT = 420;

    /** Perfetto treats process 0 as the kernel's, so PE n is process n + 1. No Java thread has this id. */
    private static final int PHASE_THREAD = Integer.MAX_VALUE;

    private final RecordedRun run;
    private final JsonGenerator out;
    private final List<String> warnings;
    private final IntStream.Builder shortened = IntStream.builder();

    private PerfettoExport(RecordedRun run, JsonGenerator out, List<String> warnings) {
        this.run = run;
        this.out = out;
        this.warnings = warnings;
    }

    static void write(RecordedRun run, Writer out, List<String> warnings) throws IOException {
        try (JsonGenerator json = JsonWriter.open(out)) {
            json.writeStartObject();
            json.writeStringField("displayTimeUnit", "ns");
            json.writeArrayFieldStart("traceEvents");
            new PerfettoExport(run, json, warnings).processes();
            json.writeEndArray();
            json.writeEndObject();
        }
        out.write('\n');
    }

    private void processes() throws IOException {
        int limit = (int)
                Math.min(MAX_EVENTS / run.traces().size(), Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_EVENT);
        for (TraceFile trace : run.traces()) {
            try {
                process(trace, trace.events(limit));
            } catch (Fault fault) {
                warnings.add(fault.getMessage());
            }
        }
        int[] ranks = shortened.build().toArray();
        if (ranks.length > 0) {
            warnings.add("The trace has only the latest events of " + Phrases.pes(IntStream.of(ranks))
                    + ". Raise monitoring_trace_size, set monitoring_trace_operations=0, or pause monitoring;"
                    + " this export takes " + Phrases.number(limit) + " events per PE at most.");
        }
    }

    private void process(TraceFile trace, TraceFile.Events events) throws IOException {
        int rank = trace.origin().rank();
        if (events.damaged()) {
            warnings.add(trace.path() + " is cut short or damaged. The export has its whole events.");
        } else if (events.latest().size() < events.written() - events.lost()) {
            shortened.add(rank);
        }
        describe(trace, "process_name", 0, "name", "PE " + rank + " (" + trace.host() + ")");
        describe(trace, "process_sort_index", 0, "sort_index", rank);
        describe(trace, "thread_name", PHASE_THREAD, "name", "phases");
        TreeSet<Integer> threads = new TreeSet<>();
        List<TraceEvent> phases = new ArrayList<>();
        long end = 0;
        for (TraceEvent event : events.latest()) {
            end = Math.max(end, event.start() + Math.max(0, event.duration()));
            if (event.category() == EventCategory.PHASE) {
                phases.add(event);
                continue;
            }
            threads.add(event.thread());
            if (event.duration() != TraceEvent.BEGUN) {
                slice(trace, event, event.thread(), event.duration());
            }
        }
        for (int i = 0; i < phases.size(); i++) {
            long next = i + 1 < phases.size() ? phases.get(i + 1).start() : end;
            slice(trace, phases.get(i), PHASE_THREAD, next - phases.get(i).start());
        }
        for (TraceEvent event : OpenCalls.in(events.latest())) {
            slice(trace, event, event.thread(), TraceEvent.BEGUN);
        }
        for (int thread : threads) {
            describe(trace, "thread_name", thread, "name", "thread " + thread);
        }
    }

    private void describe(TraceFile trace, String what, int thread, String key, Object value) throws IOException {
        emit(trace, thread, JsonWriter.object("ph", "M", "name", what, "args", JsonWriter.object(key, value)));
    }

    /** A slice that never ended is left open, which viewers show as such. */
    private void slice(TraceFile trace, TraceEvent event, int thread, long duration) throws IOException {
        long time = 1000 * (trace.origin().startMicros() - run.startMicros()) + event.start();
        Map<String, Object> json =
                JsonWriter.object("name", event.name(), "cat", ValueFormats.name(event.category()), "ts", micros(time));
        if (event.category() == EventCategory.CONTROL) {
            json.putAll(JsonWriter.object("ph", "i", "s", "p"));
        } else {
            json.putAll(
                    duration == TraceEvent.BEGUN
                            ? JsonWriter.object("ph", "B")
                            : JsonWriter.object("ph", "X", "dur", micros(duration)));
        }
        if (event.category() == EventCategory.OPERATION) {
            json.put("args", JsonWriter.object("pe", event.peer(), "bytes", event.bytes()));
        } else if (event.category() == EventCategory.COLLECTIVE) {
            json.put("args", JsonWriter.object("team", event.team(), "bytes", event.bytes(), "root", event.peer()));
        }
        emit(trace, thread, json);
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }

    private void emit(TraceFile trace, int thread, Map<String, Object> json) throws IOException {
        json.put("pid", trace.origin().rank() + 1);
        json.put("tid", thread);
        JsonWriter.write(json, out);
        out.writeRaw('\n');
    }
}
