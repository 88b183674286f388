package org.jshmem.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A command that has started. Each wait fails the test at the time limit, showing the output so far. */
public final class Running implements AutoCloseable {
    private final List<String> command;
    private final Process process;
    private final Duration limit;
    private final long started = System.nanoTime();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;
    private final Set<ProcessHandle> offspring = new HashSet<>();

    Running(List<String> command, Process process, Duration limit) {
        this.command = command;
        this.process = process;
        this.limit = limit;
        readers = List.of(read(process.getInputStream(), out), read(process.getErrorStream(), err));
    }

    public long pid() {
        return process.pid();
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    public String out() {
        return out.toString(UTF_8);
    }

    public String err() {
        return err.toString(UTF_8);
    }

    /** Waits for {@code count} whole lines of stdout that contain the text, and returns all such lines. */
    public List<String> awaitLines(String text, int count) {
        awaitUntil(count + " lines with '" + text + "'", () -> {
            boolean over = isOver();
            boolean found = lines(text).size() >= count;
            if (over && !found) {
                throw new AssertionError("ended without " + count + " lines with '" + text + "': " + snapshot());
            }
            return found;
        });
        return lines(text);
    }

    /** Polls a condition. */
    public void awaitUntil(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited " + limit.toSeconds() + " s for " + what + ": " + snapshot());
            }
            Processes.pause(Duration.ofMillis(10));
        }
    }

    /** Waits for the command's end and the end of its output. */
    public Result await() {
        awaitUntil("the end", this::isOver);
        return snapshot();
    }

    /** Every process below this one, now or at an earlier call. They are killed on closing, even as orphans. */
    public Set<ProcessHandle> offspring() {
        process.descendants().forEach(offspring::add);
        return Set.copyOf(offspring);
    }

    /** Sends a signal, such as "TERM", to the command alone. */
    public void signal(String name) {
        offspring();
        Processes.signal(name, pid());
    }

    @Override
    public void close() {
        Set<ProcessHandle> left = process.isAlive() ? offspring() : offspring;
        process.toHandle().destroyForcibly();
        left.forEach(ProcessHandle::destroyForcibly);
    }

    private boolean isOver() {
        return !process.isAlive() && readers.stream().noneMatch(Thread::isAlive);
    }

    private List<String> lines(String text) {
        String all = out();
        return all.substring(0, all.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.contains(text))
                .toList();
    }

    private Result snapshot() {
        int status = process.isAlive() ? -1 : process.exitValue();
        return new Result(command, status, out(), err(), Duration.ofNanos(System.nanoTime() - started));
    }

    private static Thread read(InputStream from, ByteArrayOutputStream to) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException e) {
                to.writeBytes(("\n[reading failed: " + e + "]\n").getBytes(UTF_8));
            }
        });
    }
}
