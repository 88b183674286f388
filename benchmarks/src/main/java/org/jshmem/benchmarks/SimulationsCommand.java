package org.jshmem.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.benchmarks.programs.TimedSimulation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the twins of loops.c. */
@Command(
        name = "simulations",
        description = "Measure simulations that have their own formulas, as point loops.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench simulations -Dloops_compile=never euler"})
final class SimulationsCommand implements Runnable {
    @Parameters(paramLabel = "NAME", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<TimedSimulation> simulations = new ArrayList<>();

    @Mixin
    private MeasurementOptions options = new MeasurementOptions();

    @Override
    public void run() {
        List<TimedSimulation> chosen = simulations.isEmpty() ? List.of(TimedSimulation.values()) : simulations;
        options.run(timer -> chosen.forEach(program -> program.run(timer)));
    }
}
