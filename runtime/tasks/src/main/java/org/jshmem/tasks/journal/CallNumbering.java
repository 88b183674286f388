package org.jshmem.tasks.journal;

import java.util.HexFormat;
import org.jshmem.checkpoint.SaveHistory;

/**
 * Tells whether an earlier run's call with some number is this run's call with that number.
 *
 * <p>A program that restores a checkpoint may skip calls or repeat them, and nothing says which. So two runs are known to
 * count alike in only two cases: both have restored the same saves, or the later one has restored the saves that were
 * the latest when the earlier one first used the journal. A file's name ends in a mark that names both sets of saves.
 */
final class CallNumbering {
    /** A mark is empty if both sets are. */
    static final String MARK = "(?:(?:-[0-9a-f]{16}){2})?";

    private final SaveHistory saves;
    private final long restoredAtFirstUse;
    private final long latestAtFirstUse;

    /** Call it when this run first uses the journal. */
    CallNumbering(SaveHistory saves) {
        this.saves = saves;
        this.restoredAtFirstUse = saves.restored();
        this.latestAtFirstUse = saves.latest();
    }

    /** The mark of a call that begins now. */
    String mark() {
        long restored = saves.restored();
        // A restore since the first use has changed what the numbers mean.
        long resumable = restored == restoredAtFirstUse ? latestAtFirstUse : restored;
        return restored == 0 && resumable == 0 ? "" : part(restored) + part(resumable);
    }

    /** Whether the run that made this mark counted its calls as this one does now. */
    boolean agreesWith(String mark) {
        return mark.isEmpty() ? saves.restored() == 0 : mark.contains(part(saves.restored()));
    }

    private static String part(long saves) {
        return "-" + HexFormat.of().toHexDigits(saves);
    }
}
