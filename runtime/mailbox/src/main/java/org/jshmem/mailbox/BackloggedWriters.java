package org.jshmem.mailbox;

import java.util.ArrayList;
import java.util.List;

/** The writers that have batches waiting, so that a push visits no others. */
final class BackloggedWriters {
    private final List<BatchWriter> writers = new ArrayList<>();
    private volatile boolean hasAny;

    /** Any thread may ask. */
    boolean hasAny() {
        return hasAny;
    }

    long totalBytes() {
        long bytes = 0;
        for (BatchWriter writer : writers) {
            bytes += writer.backlogBytes();
        }
        return bytes;
    }

    /** Sends through a writer, and notes it if something is left. */
    void send(BatchWriter writer, byte[] bytes, int length, int round) {
        boolean wasClear = writer.backlogBytes() == 0;
        writer.send(bytes, length, round);
        if (wasClear && writer.backlogBytes() > 0) {
            writers.add(writer);
            hasAny = true;
        }
    }

    /** Returns whether any bytes moved. */
    boolean push() {
        boolean moved = false;
        for (int i = 0; i < writers.size(); ) {
            BatchWriter writer = writers.get(i);
            moved |= writer.push();
            if (writer.backlogBytes() == 0) {
                writers.set(i, writers.getLast());
                writers.removeLast();
                hasAny = !writers.isEmpty();
            } else {
                i++;
            }
        }
        return moved;
    }
}
