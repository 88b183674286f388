package org.jshmem.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jshmem.launcher.job.JobProgram;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/** Runs the benchmarks as a job. It takes the options of {@code run}, and all other words are the benchmarks'. */
@Command(
        name = "bench",
        description = "Measure puts, gets, atomics and collectives.",
        modelTransformer = BenchCommand.BenchParsing.class)
final class BenchCommand implements Callable<Integer> {
    private static final String MAIN_CLASS = "org.jshmem.benchmarks.Bench";

    @Mixin
    private JobOptions job = new JobOptions();

    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        return job.run(
                (_, flags, variables) -> List.of(new JobProgram(
                        UserProgram.ofClass(Installation.tools(), MAIN_CLASS, words), 0, flags, variables)),
                Optional.empty());
    }

    static final class BenchParsing implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            // Here --format is the benchmarks', so there is no dry run.
            for (OptionSpec option : List.copyOf(spec.options())) {
                if (List.of("--format", "--dry-run", "--sysroot").contains(option.longestName())) {
                    spec.remove(option);
                }
            }
            spec.defaultValueProvider(arg -> arg.equals(spec.findOption("-n")) ? "2" : null);
            spec.parser().unmatchedOptionsArePositionalParams(true);
            return spec;
        }
    }
}
