package org.jshmem.mailbox;

import java.util.ArrayDeque;

/** Keeps some spent batches of the usual capacity, so that steady traffic allocates nothing. */
final class BatchPool {
    private static final int MAX_BYTES = 2 << 20;

    private final ArrayDeque<MessageBatch> spare = new ArrayDeque<>();
    private final int capacity;

    BatchPool(int capacity) {
        this.capacity = capacity;
    }

    int capacity() {
        return capacity;
    }

    /** An empty batch with room for at least so many bytes. */
    MessageBatch take(int bytes, int round) {
        MessageBatch batch = bytes <= capacity ? spare.pollLast() : null;
        if (batch == null) {
            batch = new MessageBatch(new byte[Math.max(bytes, capacity)]);
        }
        batch.size = 0;
        batch.position = 0;
        batch.round = round;
        return batch;
    }

    void give(MessageBatch batch) {
        if (batch.bytes.length == capacity && spare.size() < MAX_BYTES / capacity) {
            spare.addLast(batch);
        }
    }
}
