package org.jshmem.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.benchmarks.programs.TimedProgram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the twins of kernels.c. */
@Command(
        name = "programs",
        description = "Measure whole programs. They do the same work on every transport, unless --scale divides it.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench programs -Dspml=tcp histogram"})
final class ProgramsCommand implements Runnable {
    @Parameters(paramLabel = "NAME", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<TimedProgram> programs = new ArrayList<>();

    @Mixin
    private MeasurementOptions options = new MeasurementOptions();

    @Override
    public void run() {
        List<TimedProgram> chosen = programs.isEmpty() ? List.of(TimedProgram.values()) : programs;
        options.run(timer -> chosen.forEach(program -> program.run(timer)));
    }
}
