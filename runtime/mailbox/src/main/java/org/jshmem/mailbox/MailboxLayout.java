package org.jshmem.mailbox;

/**
 * What each PE keeps in its pool for one mailbox: a block from the start, and a ring for each PE that has sent to it.
 *
 * <pre>
 * block: | summary of the doorbells | a doorbell bit per PE | two words per receiver | a spare ring per sender |
 * the two words, which that receiver writes: | the place of this PE's ring there | the bytes read from it |
 * place: the ring's offset, with the logarithm of its size in the 6 low bits
 * ring:  | header | part of a batch | padding to 16 bytes | header | ... | 0 |
 * header, one word: | the batch's length: 32 bits | its round: 1 | this part's length: 31 |
 * </pre>
 *
 * A part never wraps round the ring. A header of 0 means that nothing has been written there yet. A mailbox that routes
 * has a second block after the first, for the rings of its hops. A spare ring is tiny, and serves a sender only if the
 * pool has no room for a proper one.
 *
 * @param shares how many rings the memory for all of them is divided into
 */
record MailboxLayout(int pes, long poolBytes, int shares) {
    static final long ALIGNMENT = 128;
    static final long SUMMARY = 0;
    static final int HEADER_BYTES = Long.BYTES;
    static final int FRAME_ALIGNMENT = 16;

    private static final long DOORBELLS = ALIGNMENT;
    private static final int BYTES_FOR_ALL_RINGS = 2 << 20;
    private static final int BYTES_FOR_ALL_SPARE_RINGS = 16 << 10;
    private static final int MIN_RING_BYTES = 64;

    /** Larger rings, and their batches, would not stay in a core's own cache. */
    private static final int MAX_RING_BYTES = 256 << 10;

    /** Rings shrink as teams grow, since a PE may come to have one for every member. */
    MailboxLayout(int pes, long poolBytes) {
        this(pes, poolBytes, pes);
    }

    /** The rings of the hops take half as much in all. */
    MailboxLayout forHops(int peers) {
        return new MailboxLayout(pes, poolBytes, 2 * peers);
    }

    /** A power of two. */
    int ringBytes() {
        return Math.clamp(
                Long.highestOneBit(Math.min(BYTES_FOR_ALL_RINGS, poolBytes / 8) / shares), 8 << 10, MAX_RING_BYTES);
    }

    int batchBytes() {
        return ringBytes() / 4;
    }

    /** What one PE may have under way to another host's. Twice the hops need twice a ring. */
    int windowBytes() {
        return 2 * ringBytes();
    }

    long blockBytes() {
        return alignUp(spareRing(pes));
    }

    int spareRingBytes() {
        return Math.clamp(Integer.highestOneBit(BYTES_FOR_ALL_SPARE_RINGS / pes), MIN_RING_BYTES, 4 << 10);
    }

    long spareRing(int sender) {
        return alignUp(ringPlaceWord(pes)) + (long) sender * spareRingBytes();
    }

    int doorbellWords() {
        return Math.ceilDiv(pes, Long.SIZE);
    }

    static long doorbellWord(int word) {
        return DOORBELLS + (long) word * Long.BYTES;
    }

    long ringPlaceWord(int receiver) {
        return alignUp(doorbellWord(doorbellWords())) + 2L * Long.BYTES * receiver;
    }

    long bytesReadWord(int receiver) {
        return ringPlaceWord(receiver) + Long.BYTES;
    }

    static long ringPlace(long offset, int bytes) {
        return offset | Integer.numberOfTrailingZeros(bytes);
    }

    static long ringOffset(long place) {
        return place & -MIN_RING_BYTES;
    }

    static int ringBytes(long place) {
        return 1 << (place & (MIN_RING_BYTES - 1));
    }

    static int frameBytes(int partLength) {
        return (HEADER_BYTES + partLength + FRAME_ALIGNMENT - 1) & -FRAME_ALIGNMENT;
    }

    static long header(int batchLength, int round, int partLength) {
        return (long) batchLength << 32 | (long) round << 31 | partLength;
    }

    static int batchLength(long header) {
        return (int) (header >>> 32);
    }

    static int round(long header) {
        return (int) header >>> 31;
    }

    static int partLength(long header) {
        return (int) header & Integer.MAX_VALUE;
    }

    private static long alignUp(long offset) {
        return (offset + ALIGNMENT - 1) & -ALIGNMENT;
    }
}
