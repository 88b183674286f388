package org.jshmem.mailbox;

/** Whole messages from one PE to another, on the Java heap. */
public final class MessageBatch {
    public final byte[] bytes;
    public int size;

    /** How much of it has been written to a ring, or handled. */
    public int position;

    /** Set when it has arrived. */
    public int sender;

    /** How many drains its sender had completed, modulo 2. */
    int round;

    MessageBatch(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean hasRoom(int length, int ofRound) {
        return round == ofRound && length <= bytes.length - size;
    }

    void append(byte[] more, int from, int length) {
        System.arraycopy(more, from, bytes, size, length);
        size += length;
    }
}
