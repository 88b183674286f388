package org.jshmem.data;

import java.util.Arrays;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Carries the adds of a distributed array's {@code accumulate} to their owners. Each PE sorts a piece of its adds into
 * {@link AddBins}, and the PEs then empty their bins in rounds. In each, a PE puts a message into each owner's inbox,
 * meets the other PEs, and carries out what it has been sent. The inbox has two halves, which rounds use in turn, so one
 * meeting for each round is enough.
 *
 * <p>An add that misses the cache takes longer than all the rest of its way. So a PE with more adds than a block has cache
 * lines sorts large pieces, by regions that fit in the cache. An owner reads each region once, in order, as its adds begin
 * to come, and those then all hit.
 *
 * <pre>
 * a message, in longs: | its length | the form of its adds | add | add | ...
 * the form:            | the number of their piece, or 0 if it is not sorted by region | whether they are wide: 1 bit |
 * </pre>
 *
 * @param <V> the Java array of the element type
 */
abstract class AddExchange<V> {
    static final int CACHE_LINE = 64;
    static final int LINE_LONGS = CACHE_LINE / Long.BYTES;

    /** How many longs of a message are prefetched for and then carried out at a time. */
    private static final int ADD_RUN = 2048;

    private static final int HEADER = 2;
    private static final int WIDE = 1;

    /** A region leaves room for the passing adds in a core's own cache. */
    private static final int MAX_REGION_BYTES = 256 << 10;

    /** The ends of more bins would not stay in that cache. */
    private static final int MAX_BINS = 2048;

    // In longs: a round's messages from one PE together, unless the PEs are very many; one message; and one piece.
    private static final int ALL_MESSAGES = 1 << 17;
    private static final int MIN_MESSAGE = 1 << 9;
    private static final int MAX_MESSAGE = 1 << 14;
    private static final int MAX_PIECE = 1 << 22;

    // What a PE has left after a round. The PEs go by the greatest.
    private static final long NOTHING = 0;
    private static final long PIECES = 1;
    private static final long MESSAGES = 2;

    final BlockDistribution blocks;
    final AddBins bins;

    /** The index of this PE's first element. */
    final long start;

    private final Shmem shmem;
    private final int width;
    private final int pes;
    private final SymmetricLongArray inbox;

    /** The one that is being sent or carried out. */
    private final long[] message;

    /** A block has {@code 1 << regionBits} regions. */
    private final int regionBits;

    /** Whether the order of the adds matters. Those of all PEs but the first then wait until the last round is over. */
    private final boolean ordered;

    private final Backlog[] backlogs;

    // How this PE sorts the adds of the current call.
    private boolean byRegion;
    private int pieceLongs;
    private boolean wide;
    private int sorted;

    // The latest piece for which this PE has read regions of its block, and the first region that it has not come to.
    private long prefetchedPiece;
    private int nextRegion;

    /** One PE's messages that wait for their turn. The arrays are used again. */
    private static final class Backlog {
        private long[][] messages = {};
        private int count;

        void add(long[] message) {
            int length = (int) message[0];
            if (count == messages.length) {
                messages = Arrays.copyOf(messages, 2 * count + 1);
            }
            if (messages[count] == null || messages[count].length < length) {
                messages[count] = new long[Math.min(length + length / 8, message.length)];
            }
            System.arraycopy(message, 0, messages[count++], 0, length);
        }
    }

    /** Collective. */
    AddExchange(Shmem shmem, BlockDistribution blocks, int width, boolean ordered) {
        this.shmem = shmem;
        this.blocks = blocks;
        this.width = width;
        this.ordered = ordered;
        this.pes = shmem.nPes();
        this.start = blocks.start(shmem.myPe());
        this.message = new long[Math.clamp(Integer.highestOneBit(ALL_MESSAGES / pes), MIN_MESSAGE, MAX_MESSAGE)];
        this.inbox = shmem.mallocLong(2L * pes * message.length);
        this.regionBits = Long.SIZE - Long.numberOfLeadingZeros((blocks.block * width - 1) / MAX_REGION_BYTES);
        this.bins = new AddBins(blocks, pes);
        this.backlogs = new Backlog[pes];
        Arrays.setAll(backlogs, _ -> new Backlog());
    }

    /** Checks adds and appends them to the {@link #bins}. Returns false at a value that does not fit the narrow form. */
    abstract boolean sort(long[] indices, V values, int from, int to, boolean wide);

    /** The loop is short enough for many cache misses to overlap. */
    abstract void addNarrow(long[] words, int from, int to);

    /** Reads the elements that wide adds name, since the loop that adds them overlaps fewer misses. */
    abstract void prefetchWide(long[] words, int from, int to);

    abstract void addWide(long[] words, int from, int to);

    /** Reads each cache line of a range of this PE's block, given in bytes. */
    abstract void prefetchRange(long from, long to);

    /** Checks the indices and sorts the first piece. It changes no element, so a failure here can still end the call. */
    void prepare(long[] indices, V values, int count) {
        long blockBytes = blocks.block * width;
        byRegion = regionBits > 0
                && (long) pes << regionBits <= MAX_BINS
                && Math.min(count, MAX_PIECE / 2) >= blockBytes / CACHE_LINE;
        // Evenly spread adds of a small piece leave in one round.
        long small = pes * (message.length - message.length / 8L);
        long large = byRegion ? Math.min(blockBytes / Long.BYTES, MAX_PIECE) : 0;
        pieceLongs = (int) Math.min(Math.max(small, large), 2L * count);
        wide = blocks.block > 1L << Integer.SIZE;
        bins.reserve(pieceLongs, byRegion ? regionBits : 0);
        sorted = sortPiece(indices, values, 0, count);
        blocks.check(indices, sorted, count);
    }

    /** Collective, after {@link #prepare}. Other PEs may read the sums after the next barrier. */
    void run(long[] indices, V values, int count) {
        prefetchedPiece = 0;
        for (int piece = 1, half = 0; ; half ^= 1) {
            long left = round(half, (byRegion ? 2L * piece : 0) | (wide ? WIDE : 0), sorted < count);
            if (left == NOTHING) {
                break;
            }
            if (left == PIECES) {
                sorted = sortPiece(indices, values, sorted, count);
                piece++;
            }
        }
        for (Backlog backlog : backlogs) {
            prefetchedPiece = 0;
            for (int k = 0; k < backlog.count; k++) {
                carryOut(backlog.messages[k]);
            }
            backlog.count = 0;
        }
    }

    /** Collective. */
    final void free() {
        inbox.free();
    }

    /** Returns the next index to sort. */
    private int sortPiece(long[] indices, V values, int from, int count) {
        bins.clear();
        int end = from + Math.min(count - from, wide ? pieceLongs / 2 : pieceLongs);
        if (!sort(indices, values, from, end, wide)) {
            wide = true;
            return sortPiece(indices, values, from, count);
        }
        return end;
    }

    /** Returns what the PEs have left. */
    private long round(int half, long form, boolean hasMorePieces) {
        int me = shmem.myPe();
        int unsentRegion = AddBins.NO_REGION;
        for (int turn = 1; turn < pes; turn++) {
            int pe = (me + turn) % pes;
            if (nextMessage(pe, AddBins.NO_REGION, form)) {
                inbox.put(slot(half, me), message, 0, message[0], pe);
            }
            unsentRegion = Math.min(unsentRegion, bins.nextRegion(pe));
        }
        // This PE's own adds need no round, but they keep pace with the others, which will want the same regions.
        boolean hasUnsent = unsentRegion != AddBins.NO_REGION;
        while (nextMessage(me, hasUnsent ? unsentRegion + 1 : AddBins.NO_REGION, form)) {
            take(me);
        }
        shmem.quiet();
        long left = shmem.world().reduce(ReduceOp.MAX, hasUnsent ? MESSAGES : hasMorePieces ? PIECES : NOTHING);
        for (int pe = 0; pe < pes; pe++) {
            int length = (int) inbox.getLocal(slot(half, pe));
            if (length > 0) {
                inbox.getLocal(slot(half, pe), message, 0, length);
                inbox.setLocal(slot(half, pe), 0);
                take(pe);
            }
        }
        return left;
    }

    private boolean nextMessage(int pe, int endRegion, long form) {
        message[0] = bins.read(pe, endRegion, message, HEADER);
        message[1] = form;
        return message[0] > HEADER;
    }

    private void take(int sender) {
        if (ordered && sender > 0) {
            backlogs[sender].add(message);
        } else {
            carryOut(message);
        }
    }

    private void carryOut(long[] words) {
        long piece = words[1] >> 1;
        for (int from = HEADER, end = (int) words[0]; from < end; from += ADD_RUN) {
            int to = Math.min(end, from + ADD_RUN);
            if ((words[1] & WIDE) == 0) {
                if (piece > 0) {
                    prefetchRegions(piece, narrowOffset(words[from]), narrowOffset(words[to - 1]));
                }
                addNarrow(words, from, to);
            } else {
                if (piece > 0) {
                    prefetchRegions(piece, words[from] - start, words[to - 2] - start);
                } else if (regionBits > 0) {
                    prefetchWide(words, from, to);
                }
                addWide(words, from, to);
            }
        }
    }

    /** Where the element of a narrow add lies in this PE's block. */
    final long narrowOffset(long word) {
        return (word - start) & 0xffff_ffffL;
    }

    /** Reads the regions from one element's to another's. None is read twice for a piece, however the senders drift. */
    private void prefetchRegions(long piece, long firstOffset, long lastOffset) {
        if (piece > prefetchedPiece) {
            prefetchedPiece = piece;
            nextRegion = 0;
        }
        int first = Math.max(nextRegion, blocks.region(firstOffset, regionBits));
        int end = blocks.region(lastOffset, regionBits) + 1;
        if (first < end) {
            long bytes = blocks.block * width;
            prefetchRange((first * bytes) >> regionBits, (end * bytes) >> regionBits);
            nextRegion = end;
        }
    }

    private long slot(int half, int sender) {
        return ((long) half * pes + sender) * message.length;
    }
}
