package org.jshmem.tests.harness;

import java.time.Duration;
import java.util.List;

/** What a command left behind. Its string form shows everything, for assertion messages. */
public record Result(List<String> command, int status, String out, String err, Duration took) {
    /** Fails, showing all output, unless the status is the given one. */
    public Result expectStatus(int expected) {
        if (status != expected) {
            throw new AssertionError("expected status " + expected + " from " + this);
        }
        return this;
    }

    public Result expectSuccess() {
        return expectStatus(0);
    }

    /** Fails, showing all output, when the status is 0. */
    public Result expectFailure() {
        if (status == 0) {
            throw new AssertionError("expected a failure from " + this);
        }
        return this;
    }

    public List<String> outLines() {
        return out.lines().toList();
    }

    public List<String> errLines() {
        return err.lines().toList();
    }

    @Override
    public String toString() {
        List<String> words = command.stream().map(word -> tail(word, 120)).toList();
        return String.join(" ", words) + "\nstatus " + status + " after " + took.toMillis() + " ms\n--- stdout\n"
                + tail(out, 8000) + "--- stderr\n" + tail(err, 8000);
    }

    private static String tail(String text, int length) {
        return text.length() <= length ? text : "..." + text.substring(text.length() - length);
    }
}
