package org.jshmem.mailbox;

import java.util.ArrayDeque;

/** One PE's way to another, which has limited room, and the batches that wait for that room. */
abstract class BatchWriter {
    private final BatchPool pool;
    private final ArrayDeque<MessageBatch> backlog = new ArrayDeque<>(2);
    private volatile long backlogBytes;

    BatchWriter(BatchPool pool) {
        this.pool = pool;
    }

    /** Writes a batch from an index on, and returns the index that it reached. */
    abstract int write(byte[] bytes, int from, int length, int round);

    /** Tells the receiver of what has been written. */
    abstract void announce();

    /** Any thread may ask. */
    final long backlogBytes() {
        return backlogBytes;
    }

    /** Writes what fits, and queues the rest. It keeps an array that holds more than a batch. */
    final void send(byte[] bytes, int length, int round) {
        int moved = backlog.isEmpty() ? write(bytes, 0, length, round) : 0;
        if (moved > 0) {
            announce();
        }
        if (moved < length) {
            queue(bytes, moved, length, round);
        }
    }

    /** Writes what now fits of the backlog, and returns whether that was anything. */
    final boolean push() {
        long before = backlogBytes;
        for (MessageBatch batch = backlog.peek(); batch != null; batch = backlog.peek()) {
            int moved = write(batch.bytes, batch.position, batch.size, batch.round);
            backlogBytes = backlogBytes() - (moved - batch.position);
            batch.position = moved;
            if (moved < batch.size) {
                break;
            }
            pool.give(backlog.remove());
        }
        if (backlogBytes == before) {
            return false;
        }
        announce();
        return true;
    }

    private void queue(byte[] bytes, int moved, int length, int round) {
        MessageBatch last = backlog.peekLast();
        if (length > pool.capacity()) {
            last = new MessageBatch(bytes);
            last.size = length;
            last.round = round;
            backlog.add(last);
        } else {
            if (last == null || last.position > 0 || !last.hasRoom(length, round)) {
                last = pool.take(length, round);
                backlog.add(last);
            }
            last.append(bytes, 0, length);
        }
        last.position = moved;
        backlogBytes = backlogBytes() + length - moved;
    }
}
