package org.jshmem.collectives.messaging;

/**
 * The block that each member of a group keeps in its pool. Parts that different PEs write are 128 bytes apart, since
 * processors fetch cache lines in pairs.
 *
 * <pre>
 * | gate, position | counters | exposed dest, source | card | note | 3 scratch areas | 2 inboxes per member |
 * | 1 neighbour slot per member |
 *
 * inbox: | signals | deliveries | posts | posted address | small messages ... |
 * neighbour slot: | 2 received tags | 2 outbox addresses | 2 sent tags |
 * </pre>
 *
 * @param areaBytes how large each scratch area starts
 * @param inboxBytes a multiple of 128
 */
public record GroupBlockLayout(int size, int areaBytes, int inboxBytes) {
    public static final long ALIGNMENT = 128;
    public static final long GATE = 0;
    public static final long POSITION = 8;
    static final long COUNTERS = 128;
    static final long EXPOSED_DEST = 256;
    static final long EXPOSED_SOURCE = 264;
    public static final long CARD = 384;
    public static final long NOTE = 896;
    public static final int NOTE_BYTES = 1024;
    private static final long AREAS = NOTE + NOTE_BYTES;
    private static final int AREA_COUNT = 3;

    static final long SIGNALS = 0;
    static final long DELIVERIES = 8;
    static final long POSTS = 16;
    static final long POSTED_ADDRESS = 24;
    static final int PAYLOAD = 32;

    static final long RECEIVED_TAGS = 0;
    static final long OUTBOX_ADDRESSES = 16;
    static final long SENT_TAGS = 32;
    private static final long NEIGHBOUR_SLOT_BYTES = 48;

    private static final int LINES = 128;
    private static final int PAYLOAD_PER_BANK = 32 << 10;
    private static final int PREALLOCATED_AREA = 4 << 10;

    /** With {@code preallocate} off, a block has only what a collective of a few words needs. */
    public static GroupBlockLayout of(int size, boolean preallocate) {
        if (!preallocate || size == 1) {
            return new GroupBlockLayout(size, LINES, LINES);
        }
        return new GroupBlockLayout(size, PREALLOCATED_AREA, LINES + (PAYLOAD_PER_BANK / size & -LINES));
    }

    public long bytes() {
        return neighbourSlot(size);
    }

    long neighbourSlot(int peer) {
        return inbox(size, 0) + peer * NEIGHBOUR_SLOT_BYTES;
    }

    long area(int index) {
        return AREAS + (long) index * areaBytes;
    }

    long inbox(int sender, int bank) {
        return area(AREA_COUNT) + (2L * sender + bank) * inboxBytes;
    }
}
