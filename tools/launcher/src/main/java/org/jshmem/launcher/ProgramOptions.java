package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Stack;
import org.jshmem.launcher.program.Sample;
import org.jshmem.launcher.program.SourceCompiler;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The words that name one program and give its arguments. */
final class ProgramOptions {
    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's jars and folders. JSHMEM's own are added.")
    private @Nullable String classPath;

    @Option(names = "-jar", paramLabel = "FILE", parameterConsumer = ProgramWords.class, description = "Run a jar.")
    private List<String> jarAndArguments = List.of();

    @Option(names = "--sample", paramLabel = "NAME", description = "Run a sample; 'jshmem samples' lists them.")
    private @Nullable String sample;

    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    /** A word that stands where the program should, but looks like an option. */
    Optional<String> unknownOption() {
        return sample == null && !words.isEmpty() && words.getFirst().startsWith("-")
                ? Optional.of(words.getFirst().split("=", 2)[0])
                : Optional.empty();
    }

    /**
     * Cuts the arguments at the colon that starts another program, and returns what follows it, or nothing.
     *
     * @param line the words that these options were parsed from, which end with the arguments
     */
    List<String> cutAtNextProgram(List<String> line) {
        List<String> own = jarAndArguments.isEmpty() ? words : jarAndArguments;
        for (int i = 0; i + 1 < own.size(); i++) {
            if (own.get(i).equals(":") && List.of("-n", "-np").contains(own.get(i + 1))) {
                if (line.subList(0, line.size() - own.size() + i).contains("--")) {
                    break;
                }
                List<String> next = List.copyOf(own.subList(i + 1, own.size()));
                own.subList(i, own.size()).clear();
                return next;
            }
        }
        return List.of();
    }

    /** The class path that was given, or else the default. */
    String classPathOr(String defaultPath) {
        return classPath == null ? defaultPath : classPath;
    }

    /** Finds the program, or compiles it into the given folder. */
    UserProgram prepare(String defaultPath, Path classes, List<String> jvmFlags) throws IOException {
        String path = classPathOr(defaultPath);
        if (!jarAndArguments.isEmpty()) {
            if (sample != null || classPath != null) {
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
            return new SourceCompiler(Path.of(name), path.isEmpty() ? List.of() : UserProgram.parseClassPath(path))
                    .compile(classes, jvmFlags.contains("--enable-preview"), rest(words));
        }
        return UserProgram.ofClass(UserProgram.parseClassPath(path), name, rest(words));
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
            option.setValue(new ArrayList<>(args.reversed()));
            args.clear();
        }
    }
}
