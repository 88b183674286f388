package org.jshmem.benchmarks.programs;

import java.util.Locale;
import java.util.function.Consumer;
import org.jshmem.benchmarks.LoopTimer;

/** What {@code jshmem bench programs} can run. Each times itself, reports its rows and checks its result. */
public enum TimedProgram {
    GATHER(ArrayPrograms.LARGE::gather),
    SCATTER(ArrayPrograms.LARGE::scatter),
    ADDALL(ArrayPrograms.LARGE::addAll),
    GATHER_SMALL(ArrayPrograms.SMALL::gather),
    SCATTER_SMALL(ArrayPrograms.SMALL::scatter),
    ADDALL_SMALL(ArrayPrograms.SMALL::addAll),
    BARE(BareTableLoops::run),
    HISTOGRAM(HistogramProgram::run),
    HEAT(GridPrograms::heat),
    CG(GridPrograms::cg),
    STAR(GridPrograms::star),
    HEAT_BARE(GridPrograms::bareHeat),
    LATENCY(LatencyProgram::run);

    @SuppressWarnings("ImmutableEnumChecker") // A static method.
    private final Consumer<LoopTimer> body;

    TimedProgram(Consumer<LoopTimer> body) {
        this.body = body;
    }

    /** Collective. */
    public void run(LoopTimer timer) {
        body.accept(timer);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
