package org.jshmem.internal;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jshmem.Team;
import org.jshmem.mca.Setting;
import org.jshmem.runtime.PeRuntime;

/** What a library may know of the PE that a team belongs to, and keep with it. */
public final class PeServices {
    private final PeRuntime runtime;

    public PeServices(Team team) {
        this.runtime = TeamInternals.of(team).runtime;
    }

    /** Whether this is PE 0 of the job, which speaks for all. */
    public boolean isFirst() {
        return runtime.job.rank() == 0;
    }

    @SuppressWarnings("exports") // Its callers read that module too.
    public <T> T setting(Setting<T> setting) {
        return runtime.environment.settings().get(setting);
    }

    /** Whether this process may use more CPUs than its host has PEs. */
    public boolean hasSpareCpu() {
        return Runtime.getRuntime().availableProcessors()
                > runtime.collectives.shared().size();
    }

    /** This PE's one object of a class, which is made at first use. */
    public <T> T shared(Class<T> type, Function<PeServices, T> maker) {
        return type.cast(runtime.libraryState.computeIfAbsent(type, _ -> maker.apply(this)));
    }

    public boolean isMonitored() {
        return runtime.observer.recorder() != null;
    }

    /**
     * Tells monitoring that this thread begins a run of a point loop, and returns what ends it.
     *
     * @param name such as "the loop at Heat.java:12"
     * @param outcome starts with "compiled", or else says why not; it is asked for when the counts are read
     */
    public Runnable timeLoop(String name, long points, Supplier<String> outcome) {
        return runtime.observer.loop(name, points, outcome);
    }

    /** Runs an action when this PE has left its job in good order. */
    public void atFinish(Runnable action) {
        runtime.atFinish.add(action);
    }
}
