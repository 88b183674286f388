package org.jshmem.bootstrap.job;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the attempts of one {@code jshmem run} apart, so that a PE which survives on a cut-off host can be shut out.
 *
 * @param run a random number that all attempts of one launcher share; 0 without a launcher
 * @param restarts how many attempts came before
 */
public record AttemptId(long run, int restarts) {
    public static final String VARIABLE = "JSHMEM_JOB_ATTEMPT";

    private static final Pattern TEXT = Pattern.compile("([0-9a-f]{16})-(\\d{1,9})");

    /** The attempt that this process belongs to. */
    public static AttemptId ofProcess() {
        return parse(System.getenv().getOrDefault(VARIABLE, "")).orElse(new AttemptId(0, 0));
    }

    /** The inverse of {@link #toString}. */
    public static Optional<AttemptId> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(
                        new AttemptId(HexFormat.fromHexDigitsToLong(parts.group(1)), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    public boolean isLaterThan(AttemptId other) {
        return run == other.run && restarts > other.restarts;
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(run) + "-" + restarts;
    }
}
