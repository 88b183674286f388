package org.jshmem.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.benchmarks.solvers.SolverBenchmark;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the twins of solve.c, and times the making of a matrix. */
@Command(
        name = "solvers",
        description = "Measure sparse matrices and solvers, on a million rows unless --scale divides them.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench solvers -Dspml=tcp product pcg"})
final class SolversCommand implements Runnable {
    @Parameters(paramLabel = "NAME", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<SolverBenchmark> benchmarks = new ArrayList<>();

    @Mixin
    private MeasurementOptions options = new MeasurementOptions();

    @Override
    public void run() {
        List<SolverBenchmark> chosen = benchmarks.isEmpty() ? List.of(SolverBenchmark.values()) : benchmarks;
        options.run(timer -> chosen.forEach(benchmark -> benchmark.run(timer)));
    }
}
