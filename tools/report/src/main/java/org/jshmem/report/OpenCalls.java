package org.jshmem.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.monitoring.trace.TraceEvent;

/** Finds the waits and collectives of a trace that began and never ended. */
final class OpenCalls {
    /** What a call's two events have in common. */
    private record CallKey(int thread, long start, String name) {}

    private OpenCalls() {}

    /** The earliest first, so a call comes before those inside it. */
    static List<TraceEvent> in(List<TraceEvent> events) {
        Map<CallKey, TraceEvent> open = new LinkedHashMap<>();
        for (TraceEvent event : events) {
            CallKey key = new CallKey(event.thread(), event.start(), event.name());
            if (event.duration() == TraceEvent.BEGUN) {
                open.put(key, event);
            } else {
                open.remove(key);
            }
        }
        return List.copyOf(open.values());
    }
}
