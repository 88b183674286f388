package org.jshmem.data;

/**
 * One PE's adds, sorted by owner and then by region of the owner's block, and otherwise in the order given. There is a
 * bin for each region. It is a chain of chunks in one array, so no pass has to count the adds first.
 *
 * <pre>
 * a narrow add, of 1 long: | the value's bits: 32 | the low bits of the index: 32 |
 * a wide add, of 2 longs:  | the index | the value's bits |
 * </pre>
 */
final class AddBins {
    static final int NO_REGION = Integer.MAX_VALUE;

    /** In longs. */
    private static final int CHUNK = 512;

    private final BlockDistribution blocks;

    /** For each PE, the bin and the place in {@link #words} from which its adds are read next. */
    private final int[] readBins;

    private final int[] readPlaces;

    private long[] words = {};

    /** For each full chunk, where the next one of its bin starts. */
    private int[] successors = {};

    /** Where each bin goes on. */
    private int[] ends = {};

    private int firstUnused;
    private int regionBits;

    AddBins(BlockDistribution blocks, int pes) {
        this.blocks = blocks;
        this.readBins = new int[pes];
        this.readPlaces = new int[pes];
    }

    /** Makes room for so many longs, with {@code 1 << regionBits} regions for each PE. */
    void reserve(int capacity, int regionBits) {
        int bins = readBins.length << regionBits;
        int chunks = Math.ceilDiv(capacity, CHUNK) + bins;
        if (words.length < chunks * CHUNK) {
            successors = new int[chunks];
            words = new long[chunks * CHUNK];
        }
        if (ends.length < bins) {
            ends = new int[bins];
        }
        this.regionBits = regionBits;
    }

    void clear() {
        int bins = readBins.length << regionBits;
        for (int bin = 0; bin < bins; bin++) {
            ends[bin] = bin * CHUNK;
        }
        for (int pe = 0; pe < readBins.length; pe++) {
            readBins[pe] = pe << regionBits;
            readPlaces[pe] = ends[pe << regionBits];
        }
        firstUnused = bins * CHUNK;
    }

    void appendNarrow(long i, long bits) {
        int bin = blocks.region(i, regionBits);
        int at = ends[bin];
        words[at] = bits << Integer.SIZE | (i & 0xffff_ffffL);
        setEnd(bin, at + 1);
    }

    void appendWide(long i, long bits) {
        int bin = blocks.region(i, regionBits);
        int at = ends[bin];
        words[at] = i;
        words[at + 1] = bits;
        setEnd(bin, at + 2);
    }

    /** The region of the next adds for a PE, or {@link #NO_REGION} once all have been read. */
    int nextRegion(int pe) {
        int first = pe << regionBits;
        while (readPlaces[pe] == ends[readBins[pe]]) {
            if (readBins[pe] + 1 - first == 1 << regionBits) {
                return NO_REGION;
            }
            readPlaces[pe] = ++readBins[pe] * CHUNK;
        }
        return readBins[pe] - first;
    }

    /** Moves a PE's next adds into an array, until that is full or they are of {@code endRegion}. Returns their end. */
    int read(int pe, int endRegion, long[] dest, int from) {
        int end = from;
        while (end < dest.length && nextRegion(pe) < endRegion) {
            int at = readPlaces[pe];
            int length = Math.min(dest.length - end, Math.min(ends[readBins[pe]] - at, CHUNK - at % CHUNK));
            System.arraycopy(words, at, dest, end, length);
            end += length;
            readPlaces[pe] = (at + length) % CHUNK == 0 ? successors[at / CHUNK] : at + length;
        }
        return end;
    }

    private void setEnd(int bin, int end) {
        if ((end & (CHUNK - 1)) != 0) {
            ends[bin] = end;
        } else {
            successors[end / CHUNK - 1] = firstUnused;
            ends[bin] = firstUnused;
            firstUnused += CHUNK;
        }
    }
}
