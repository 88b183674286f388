package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jshmem.launcher.job.JobProgram;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.report.Profiling;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Run a program on several PEs, on this host or on many.",
        customSynopsis = "jshmem run [-n N] [options] (App.java | -cp PATH Main | -jar app.jar | --sample NAME) [args]",
        modelTransformer = ProgramOptions.RunParsing.class,
        preprocessor = ForeignOptions.class,
        sortOptions = false,
        footer = {
            "%nExample:",
            "  jshmem run -n 4 App.java input.txt",
            "  jshmem run -n 4 -Dspml=tcp --sample stencil",
            "  jshmem run --host a:8,b:8 -J-Xmx4g -jar app.jar",
            "  jshmem run -n 1 Reader.java : -n 3 Worker.java"
        })
final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Mixin
    private JobOptions job = new JobOptions();

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Monitor the job, gather its files from all hosts into DIR, and write a report there.")
    private @Nullable Path profile;

    private final List<NextProgram> nextPrograms = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> rest =
                program.cutAtNextProgram(spec.commandLine().getParseResult().originalArgs());
        program.unknownOption().ifPresent(word -> {
            throw Fault.badInput(Jshmem.noSuchOption(word, spec) + " 'jshmem run --help' lists them.");
        });
        while (!rest.isEmpty()) {
            nextPrograms.add(NextProgram.parse(rest, job));
            rest = nextPrograms.getLast().following();
        }
        return profile == null || job.dryRun() ? job.run(this::programs, Optional.empty()) : runProfiled(profile);
    }

    private int runProfiled(Path folder) throws IOException, InterruptedException {
        Profiling.settingsBeside(job.settings().load()).forEach(job.settings()::set);
        Profiling profiling = new Profiling(folder);
        int status = job.run(this::programs, Optional.of(profiling.output()));
        profiling.report();
        return status;
    }

    private List<JobProgram> programs(Workspace workspace, List<String> jvmFlags, Map<String, String> variables)
            throws IOException {
        String classPath = program.classPathOr(System.getenv().getOrDefault("CLASSPATH", ""));
        JobProgram first = new JobProgram(
                program.prepare(classPath, workspace.resolve("classes"), jvmFlags), 0, jvmFlags, variables);
        List<JobProgram> programs = new ArrayList<>(List.of(first));
        for (NextProgram next : nextPrograms) {
            programs.add(next.prepare(workspace, classPath, first));
        }
        return programs;
    }
}
