package org.jshmem.tests.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A command for a test to run, with a time limit and none of the developer's own JSHMEM settings. Its PEs get
 * only the JIT's quick compiler, since the optimising one would take a third of a short job's time; see
 * {@link #withFullJit}.
 *
 * {@snippet :
 * Command.jshmem("run", "-n", "3").program(Ring.class, "10").run().expectSuccess().outLines();
 * }
 */
public final class Command {
    private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
    private Duration limit = Duration.ofSeconds(90);

    private Command() {
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(JSHMEM|SHMEM|SLURM|PBS|PMI)_.*|(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS"));
        env("JAVA_HOME", System.getProperty("java.home"));
        env("HOME", Checkout.ROOT.resolve("tests/target").toString());
    }

    /** Any program. */
    public static Command of(String... words) {
        return new Command().args(words);
    }

    /** The jshmem command of this Maven run: from its archive, with the start-up caches, if it has made one. */
    public static Command jshmem(String... args) {
        return Checkout.isPackaged() ? launcher(PreparedRelease.JSHMEM, args) : jshmemOnClassPath(args);
    }

    /** The checkout's bin/jshmem on JSHMEM_CLASSPATH, so that it builds nothing and has no caches. */
    public static Command jshmemOnClassPath(String... args) {
        return launcher(Checkout.JSHMEM, args).env("JSHMEM_CLASSPATH", Checkout.productClassPath());
    }

    private static Command launcher(Path script, String... args) {
        List<String> words = new ArrayList<>(List.of(args));
        if (words.indexOf("run") == 0) {
            words.add(1, "-J" + QUICK_JIT);
        }
        return of(script.toString()).args(words);
    }

    /** A plain JVM with JSHMEM and the test classes on its class path. Give flags, then a main class. */
    public static Command java(String... args) {
        return of(Checkout.JAVA.toString(), QUICK_JIT, "-cp", Checkout.classPath())
                .args(args);
    }

    /**
     * Leaves the JIT as a user has it. A test of ordering, races, allocation or the Vector API needs that, and so does
     * one that computes for seconds.
     */
    public Command withFullJit() {
        builder.command().removeAll(List.of(QUICK_JIT, "-J" + QUICK_JIT));
        return this;
    }

    public Command args(String... args) {
        return args(List.of(args));
    }

    public Command args(List<String> args) {
        builder.command().addAll(args);
        return this;
    }

    /** Names a test class as the program of {@code jshmem run}. */
    public Command program(Class<?> main, String... args) {
        return args("-cp", Checkout.testClassPath(), main.getName()).args(args);
    }

    /** Puts words in front, such as {@code ip netns exec a}. */
    public Command under(String... words) {
        builder.command().addAll(0, List.of(words));
        return this;
    }

    /** Sets a variable, or removes it when the value is null. */
    public Command env(String name, String value) {
        builder.environment().compute(name, (_, _) -> value);
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    /** Without this, {@link #run} gives an empty stdin and {@link #start} a pipe. */
    public Command stdin(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** How long any one wait for this command may take: 90 s unless set. */
    public Command limit(Duration limit) {
        this.limit = limit;
        return this;
    }

    /** Starts it. Close the result, which kills whatever is left. */
    public Running start() {
        try {
            return new Running(List.copyOf(builder.command()), builder.start(), limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs it to its end. */
    public Result run() {
        if (builder.redirectInput().file() == null) {
            builder.redirectInput(new File("/dev/null"));
        }
        try (Running running = start()) {
            return running.await();
        }
    }
}
