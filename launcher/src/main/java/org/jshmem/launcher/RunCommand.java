package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.program.Sample;
import org.jshmem.launcher.program.SourceCompiler;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.report.Profiling;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Run a program on several PEs, on this host or on many.",
        customSynopsis = "jshmem run [-n N] [options] (App.java | -cp PATH Main | -jar app.jar | --sample NAME) [args]",
        modelTransformer = RunCommand.RunParsing.class,
        preprocessor = ForeignOptions.class,
        sortOptions = false,
        footer = {
            "%nExample:",
            "  jshmem run -n 4 App.java input.txt",
            "  jshmem run -n 4 -Dspml=tcp --sample stencil",
            "  jshmem run --host a:8,b:8 -J-Xmx4g -jar app.jar"
        })
final class RunCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's jars and folders. JSHMEM's own are added.")
    private String classPath = System.getenv().getOrDefault("CLASSPATH", "");

    @Option(names = "-jar", paramLabel = "FILE", parameterConsumer = ProgramWords.class, description = "Run a jar.")
    private List<String> jarAndArguments = List.of();

    @Option(names = "--sample", paramLabel = "NAME", description = "Run a sample; 'jshmem samples' lists them.")
    private @Nullable String sample;

    @Mixin
    private JobOptions job = new JobOptions();

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Monitor the job, gather its files from all hosts into DIR, and write a report there.")
    private @Nullable Path profile;

    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (sample == null && !words.isEmpty() && words.getFirst().startsWith("-")) {
            String word = words.getFirst().split("=", 2)[0];
            throw Fault.badInput(Jshmem.noSuchOption(word, spec) + " 'jshmem run --help' lists them.");
        }
        return profile == null || job.dryRun() ? job.run(this::program, Optional.empty()) : runProfiled(profile);
    }

    private int runProfiled(Path folder) throws IOException, InterruptedException {
        Profiling.settingsBeside(job.settings().load()).forEach(job.settings()::set);
        Profiling profiling = new Profiling(folder);
        int status = job.run(this::program, Optional.of(profiling.output()));
        profiling.report();
        return status;
    }

    private UserProgram program(Workspace workspace) throws IOException {
        if (!jarAndArguments.isEmpty()) {
            if (sample != null || spec.commandLine().getParseResult().hasMatchedOption("-cp")) {
                throw Fault.badInput("-jar goes with neither -cp nor --sample. To add jars, write -cp app.jar:more.jar "
                        + "and the main class.");
            }
            return UserProgram.ofJar(Path.of(jarAndArguments.getFirst()), rest(jarAndArguments));
        }
        if (sample != null) {
            return Sample.named(sample).program(words);
        }
        if (words.isEmpty()) {
            throw Fault.badInput("Name a program: App.java, -cp PATH Main, -jar app.jar or --sample NAME.");
        }
        String name = words.getFirst();
        if (name.toLowerCase(Locale.ROOT).endsWith(".java")) {
            return new SourceCompiler(
                            Path.of(name), classPath.isEmpty() ? List.of() : UserProgram.parseClassPath(classPath))
                    .compile(workspace.resolve("classes"), job.enablesPreview(), rest(words));
        }
        return UserProgram.ofClass(UserProgram.parseClassPath(classPath), name, rest(words));
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }

    /** From the first word that is not ours, all words are the program's. */
    static final class RunParsing implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            spec.parser().stopAtPositional(true).unmatchedOptionsArePositionalParams(true);
            return spec;
        }
    }

    /** As with {@code java}, the words after a jar are its own, whatever they look like. */
    static final class ProgramWords implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> args, ArgSpec option, CommandSpec command) {
            option.setValue(List.copyOf(args.reversed()));
            args.clear();
        }
    }
}
