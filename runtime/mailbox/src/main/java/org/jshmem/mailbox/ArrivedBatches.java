package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The batches that wait for the handler. Small ones from one sender are joined, so that they take little memory. */
final class ArrivedBatches {
    private final ArrayDeque<MessageBatch> queue = new ArrayDeque<>();
    private final BatchPool pool;

    /** Each sender's latest batch, while it is in the queue. */
    private final @Nullable MessageBatch[] latest;

    /** Each sender's batch of which only some parts have come. */
    private final @Nullable MessageBatch[] incomplete;

    ArrivedBatches(BatchPool pool, int pes) {
        this.pool = pool;
        this.latest = new MessageBatch[pes];
        this.incomplete = new MessageBatch[pes];
    }

    /** A batch in the queue, to which the caller appends so many bytes of whole messages. */
    MessageBatch withRoom(int sender, int length, int round) {
        MessageBatch batch = latest[sender];
        if (batch == null || !batch.hasRoom(length, round)) {
            batch = pool.take(length, round);
            add(sender, batch);
        }
        return batch;
    }

    /** The batch to which the caller at once appends the part that a {@linkplain MailboxLayout header} describes. */
    MessageBatch forPart(int sender, long header) {
        int length = MailboxLayout.batchLength(header);
        int part = MailboxLayout.partLength(header);
        if (part == length) {
            return withRoom(sender, length, MailboxLayout.round(header));
        }
        MessageBatch batch = incomplete[sender];
        if (batch == null) {
            batch = pool.take(length, MailboxLayout.round(header));
            incomplete[sender] = batch;
        }
        if (batch.size + part == length) {
            incomplete[sender] = null;
            add(sender, batch);
        }
        return batch;
    }

    /** Whether the queue starts with a batch of the next round. Its sender has left the drain, so this round is over. */
    boolean hasNextRound(int round) {
        MessageBatch first = queue.peek();
        return first != null && first.round != round;
    }

    /** Hands over the batches of one round. */
    @SuppressWarnings("ReferenceEquality")
    void moveTo(ArrayDeque<MessageBatch> ready, int round) {
        while (!queue.isEmpty() && !hasNextRound(round)) {
            MessageBatch batch = queue.remove();
            if (latest[batch.sender] == batch) {
                latest[batch.sender] = null;
            }
            ready.add(batch);
        }
    }

    void clear() {
        queue.clear();
        Arrays.fill(latest, null);
        Arrays.fill(incomplete, null);
    }

    private void add(int sender, MessageBatch batch) {
        batch.sender = sender;
        queue.add(batch);
        latest[sender] = batch;
    }
}
