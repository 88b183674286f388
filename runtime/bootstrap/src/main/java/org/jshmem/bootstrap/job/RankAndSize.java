package org.jshmem.bootstrap.job;

import java.util.Map;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/** A process's rank in a job of some size, as its starter tells it. */
public record RankAndSize(int rank, int size) {
    public static final int MAX_SIZE = 65_536;

    /** Reads two named values, such as environment variables. */
    public static RankAndSize read(Map<String, String> values, String rankName, String sizeName) {
        int size = number(values, sizeName, 1, MAX_SIZE);
        return new RankAndSize(number(values, rankName, 0, size - 1), size);
    }

    private static int number(Map<String, String> values, String name, int min, int max) {
        String text = values.getOrDefault(name, "").strip();
        try {
            int number = Integer.parseInt(text);
            if (number >= min && number <= max) {
                return number;
            }
        } catch (NumberFormatException _) {
            // Reported below.
        }
        throw Fault.badInput("Cannot join the job: " + name + " is "
                + (text.isEmpty() ? "not set" : "'" + TextFile.excerpt(text) + "'") + ", but must be a number from "
                + min + " to " + max + ".");
    }
}
