package org.jshmem;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.mailbox.LocalMailbox;
import org.jshmem.runtime.Checks;

/**
 * Carries values between the PEs of a team, in batches, to a handler on each PE. {@link Team#newMailbox} makes one;
 * programs do not implement this interface. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * Mailbox<Visit> mail = shmem.world().newMailbox(Visit.class);
 * mail.onMessage((visit, from) -> depths.putIfAbsent(visit.vertex(), visit.depth()));
 * mail.send(new Visit(vertex, depth), shmem.world().ownerOf(vertex));
 * mail.drain();
 * }
 *
 * <p>Each message is handled once, and those from one PE to another in the order sent. The handler runs only inside this
 * mailbox's {@link #send}, {@link #poll} and {@link #drain}, on the calling thread, and never inside another handler.
 * So it needs no locks, but what it changes may change during any {@code send}.
 *
 * <p>A mailbox may pass from one thread to another between calls. A call made while another thread is in one throws
 * {@link IllegalStateException}, and does nothing. While any message is unhandled, {@link Shmem#finish}, {@link
 * Team#destroy}, {@link Checkpoint#save} and {@link Checkpoint#restore} throw that exception on all their PEs.
 *
 * <p>A PE that waits in any other call of the library moves arriving messages to its Java heap, unhandled, so that its
 * senders can go on. A sender also stops waiting for a PE that has stopped reading, while its own heap has room.
 *
 * @param <M> the type of the messages
 */
public interface Mailbox<M> {
    /**
     * What a PE does with each message. It may send to any mailbox; a {@code poll} or a collective call throws {@link
     * IllegalStateException}. Its exception leaves the call that ran it, and its message then counts as handled.
     *
     * @param <M> the type of the messages
     */
    @FunctionalInterface
    interface Handler<M> {
        /**
         * Handles one message.
         *
         * @param message a copy of what was sent
         * @param from the sender's number in the team
         */
        void handle(M message, int from);
    }

    /**
     * Sets this PE's handler. Call it before the first {@link #send}, {@link #poll} or {@link #drain}, and again, if
     * need be, after a drain. Not collective.
     *
     * @param handler the handler
     * @throws IllegalStateException if the earlier handler has handled a message since the last drain
     */
    void onMessage(Handler<M> handler);

    /**
     * Encodes a message now, and batches it with others for that PE. Not collective; a {@link #poll} or a {@link #drain}
     * sends a batch that is not full.
     *
     * <p>When the receiver is behind, this waits for room, and handles incoming messages meanwhile. If it is then
     * interrupted, or a handler throws, the message is still sent. From within a handler it never waits, runs no
     * handler, and queues on the Java heap without limit.
     *
     * @param message the message, which is not null
     * @param pe the receiver's number in the team, which may be this PE's
     * @throws IllegalArgumentException if the message takes more than 1 GiB, holds a cycle, or is nested more than
     *     10,000 levels deep; nothing is sent then
     */
    void send(M message, int pe);

    /**
     * Sends what is batched, and handles what has arrived. It never waits. Not collective.
     *
     * @return how many messages it handled
     */
    int poll();

    /**
     * Returns once every message has been handled on every PE, those that handlers sent included. A message that is
     * sent after it has returned on one PE is not handled inside the same drain on another. Collective.
     *
     * <p>If a handler's exception or an interrupt ends it on one PE, the others wait for that PE to call it again.
     */
    void drain();

    /**
     * Drains mailboxes whose handlers send to each other. It returns once every message in all of them has been handled
     * on every PE, and is otherwise like {@link #drain}. Collective: all PEs name the same mailboxes, in any order.
     *
     * @param mailboxes mailboxes of one team
     * @throws IllegalArgumentException if they belong to different teams
     */
    static void drainAll(Mailbox<?>... mailboxes) {
        List<LocalMailbox> all = new ArrayList<>();
        for (Mailbox<?> mailbox : Checks.notNull("mailboxes", mailboxes)) {
            all.add((LocalMailbox) Checks.notNull("a mailbox", mailbox));
        }
        LocalMailbox.drainAll(all);
    }

    /** Drains the mailbox, and releases it. Later calls throw {@link IllegalStateException}. Collective. */
    void free();
}
