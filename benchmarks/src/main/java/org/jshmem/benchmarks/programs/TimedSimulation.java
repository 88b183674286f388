package org.jshmem.benchmarks.programs;

import java.util.Locale;
import org.jshmem.benchmarks.LoopTimer;

/** What {@code jshmem bench simulations} can run. Each times itself, reports its row and checks its result. */
public enum TimedSimulation {
    WATER,
    BURGERS,
    WAVE,
    PLATE,
    EULER,
    LAMBDAS;

    /** Collective. */
    public void run(LoopTimer timer) {
        switch (this) {
            case WATER -> SimulationPrograms.water(timer);
            case BURGERS -> SimulationPrograms.burgers(timer);
            case WAVE -> SimulationPrograms.wave(timer);
            case PLATE -> SimulationPrograms.plate(timer);
            case EULER -> EulerProgram.run(timer);
            case LAMBDAS -> TenLambdasProgram.run(timer);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
