package org.jshmem.mailbox;

import static org.jshmem.mailbox.Envelopes.HEAD_BYTES;

/** This PE's way to one on another host. Its room is a window of bytes, which the receiver's credits open again. */
final class RoutedWriter extends BatchWriter {
    private final OutgoingBundles bundles;
    private final int sender;
    private final int receiver;
    private int room;

    RoutedWriter(OutgoingBundles bundles, BatchPool pool, int sender, int receiver, int window) {
        super(pool);
        this.bundles = bundles;
        this.sender = sender;
        this.receiver = receiver;
        this.room = window;
    }

    void credit(int bytes) {
        room += bytes;
    }

    @Override
    int write(byte[] bytes, int from, int length, int round) {
        int done = from;
        while (done < length && room > HEAD_BYTES) {
            int part = Math.min(length - done, Math.min(room, bundles.capacity()) - HEAD_BYTES);
            MessageBatch bundle = bundles.withRoom(receiver, HEAD_BYTES + part, false);
            Envelopes.begin(bundle, sender, receiver, MailboxLayout.header(length, round, part));
            bundle.append(bytes, done, part);
            room -= HEAD_BYTES + part;
            done += part;
        }
        return done;
    }

    /** With the window closed, the receiver must get these bytes before any more can follow. */
    @Override
    void announce() {
        if (room <= HEAD_BYTES) {
            bundles.markUrgent(receiver);
        }
    }
}
