package org.jshmem.tasks;

import static org.jshmem.tasks.FarmMemory.DONE_BELOW;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jshmem.mca.jvm.Terminal;
import org.jshmem.spml.AtomicOp;

/** The line that says how many tasks are done. The counts are added up a tree, and its root, the first PE, prints. */
final class FarmProgress {
    private static final int CHILDREN = 8;

    /** A shorter farm prints nothing. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final FarmMemory memory;
    private final long count;
    private final long doneBefore;
    private final long start = System.nanoTime();
    private boolean shown;

    FarmProgress(FarmMemory memory, long count, long doneBefore) {
        this.memory = memory;
        this.count = count;
        this.doneBefore = doneBefore;
    }

    void report(long doneHere) {
        long done = doneHere;
        for (int child = 0; child < CHILDREN; child++) {
            done += memory.loadOwn(DONE_BELOW + (long) child * Long.BYTES);
        }
        long nanos = System.nanoTime() - start;
        if (memory.rank > 0) {
            long slot = DONE_BELOW + (long) (memory.rank - 1) % CHILDREN * Long.BYTES;
            memory.post((memory.rank - 1) / CHILDREN, slot, AtomicOp.SET, done);
        } else if (nanos >= QUIET_NANOS) {
            show(text(count, doneBefore, done, nanos));
        }
    }

    void erase() {
        show("");
    }

    /** Only the tasks of this run tell how fast it goes. */
    static String text(long count, long doneBefore, long done, long nanos) {
        String counts = String.format(Locale.ROOT, "jshmem: %,d of %,d tasks done", doneBefore + done, count);
        return done == 0
                ? counts
                : counts + ", about " + time(nanos / 1e9 / done * (count - doneBefore - done)) + " left";
    }

    private static String time(double seconds) {
        long whole = (long) Math.ceil(seconds);
        if (whole < 100) {
            return whole + " s";
        }
        long minutes = Math.round(seconds / 60);
        return minutes < 100 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }

    private void show(String text) {
        if (!text.isEmpty() || shown) {
            System.err.print(Terminal.ERASE_LINE + text);
            System.err.flush();
            shown = !text.isEmpty();
        }
    }
}
