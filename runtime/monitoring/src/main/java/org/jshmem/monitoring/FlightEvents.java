package org.jshmem.monitoring;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jshmem.monitoring.profile.WaitKind;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder events. Only this class names JFR's event classes, so that none loads before a recording runs. */
final class FlightEvents {
    @Name("org.jshmem.Collective")
    @Label("Collective")
    @Category("JSHMEM")
    @Description("A PE's part in a collective call")
    @StackTrace(false)
    static final class CollectiveEvent extends Event {
        @Label("PE")
        int pe;

        @Label("Routine")
        String routine = "";

        @Label("Team")
        String team = "";

        @Label("Bytes Per Member")
        @DataAmount
        long bytes;

        @Label("Root")
        @Description("The root's number in the world team, or -1")
        int root;
    }

    @Name("org.jshmem.Wait")
    @Label("Long Wait")
    @Category("JSHMEM")
    @Description("A PE waited in waitUntil, quiet or lock")
    @Threshold("1 ms")
    static final class WaitEvent extends Event {
        @Label("PE")
        int pe;

        @Label("Routine")
        String routine = "";
    }

    private FlightEvents() {}

    /** Begins an event and returns what ends it, unless no recording wants it. */
    static @Nullable Runnable collective(int pe, MonitoredTeam team, String routine, long bytes, int root) {
        CollectiveEvent event = new CollectiveEvent();
        event.pe = pe;
        event.routine = routine;
        event.team = team.label;
        event.bytes = bytes;
        event.root = team.worldRoot(root);
        return begin(event);
    }

    /** The same for a wait. */
    static @Nullable Runnable waiting(int pe, WaitKind kind) {
        WaitEvent event = new WaitEvent();
        event.pe = pe;
        event.routine = CallNames.name(kind);
        return begin(event);
    }

    private static @Nullable Runnable begin(Event event) {
        if (!event.isEnabled()) {
            return null;
        }
        event.begin();
        return event::commit;
    }
}
