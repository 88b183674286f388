package org.jshmem.topology;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/** An immutable set of small numbers: CPUs or NUMA nodes as the kernel counts them. It prints as {@code 0-3,8}. */
public final class CpuSet {
    /** Eight times the most CPUs that Linux can be built for. */
    public static final int LIMIT = 65_536;

    public static final CpuSet EMPTY = new CpuSet(new BitSet());

    private final BitSet bits;

    private CpuSet(BitSet bits) {
        this.bits = bits;
    }

    public static CpuSet of(int... members) {
        BitSet bits = new BitSet();
        for (int member : members) {
            bits.set(member);
        }
        return new CpuSet(bits);
    }

    /** From 0 up to, but without, {@code count}. */
    public static CpuSet first(int count) {
        BitSet bits = new BitSet();
        bits.set(0, count);
        return new CpuSet(bits);
    }

    /**
     * Reads a list such as {@code 0-3,8}; blank text is the empty set.
     *
     * @throws IllegalArgumentException saying what was expected
     */
    public static CpuSet parse(String list) {
        BitSet bits = new BitSet();
        if (!list.isBlank()) {
            for (String item : list.split(",", -1)) {
                int dash = item.indexOf('-');
                int low = member(dash < 0 ? item : item.substring(0, dash), list);
                int high = dash < 0 ? low : member(item.substring(dash + 1), list);
                if (high < low) {
                    throw malformed(list);
                }
                bits.set(low, high + 1);
            }
        }
        return new CpuSet(bits);
    }

    /** Reads the kernel's other form: comma-separated 32-bit words in hexadecimal, most significant first. */
    static CpuSet parseMask(String mask) {
        String[] words = mask.strip().split(",");
        BitSet bits = new BitSet();
        for (int i = 0; i < words.length && i < LIMIT / Integer.SIZE; i++) {
            int word = Integer.parseUnsignedInt(words[words.length - 1 - i], 16);
            for (; word != 0; word &= word - 1) {
                bits.set(i * Integer.SIZE + Integer.numberOfTrailingZeros(word));
            }
        }
        return new CpuSet(bits);
    }

    public int size() {
        return bits.cardinality();
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    /** The lowest member, or -1. */
    public int lowest() {
        return bits.nextSetBit(0);
    }

    public boolean contains(int member) {
        return member >= 0 && bits.get(member);
    }

    public boolean containsAll(CpuSet other) {
        return other.minus(this).isEmpty();
    }

    public boolean intersects(CpuSet other) {
        return bits.intersects(other.bits);
    }

    public CpuSet and(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.and(other.bits);
        return new CpuSet(result);
    }

    public CpuSet or(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.or(other.bits);
        return new CpuSet(result);
    }

    public CpuSet minus(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.andNot(other.bits);
        return new CpuSet(result);
    }

    public IntStream stream() {
        return bits.stream();
    }

    /** The members in ascending order. Start-up code loops over these, since streams are slow to load. */
    public int[] toArray() {
        int[] members = new int[size()];
        for (int i = 0, member = lowest(); member >= 0; member = bits.nextSetBit(member + 1)) {
            members[i++] = member;
        }
        return members;
    }

    /** The bit mask that system calls take. */
    long[] words() {
        return bits.toLongArray();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CpuSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int low = lowest(); low >= 0; ) {
            int end = bits.nextClearBit(low);
            text.append(text.isEmpty() ? "" : ",").append(low);
            if (end > low + 1) {
                text.append('-').append(end - 1);
            }
            low = bits.nextSetBit(end);
        }
        return text.toString();
    }

    private static int member(String text, String list) {
        try {
            int member = Integer.parseInt(text.strip());
            if (member < 0 || member >= LIMIT) {
                throw malformed(list);
            }
            return member;
        } catch (NumberFormatException e) {
            throw malformed(list);
        }
    }

    private static IllegalArgumentException malformed(String list) {
        return new IllegalArgumentException("expected numbers below " + LIMIT
                + " and ascending ranges, such as 0-3,8, but found '" + TextFile.excerpt(list) + "'");
    }
}
