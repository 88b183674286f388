package org.jshmem.sum;

import java.util.Arrays;

/**
 * A fixed-point number that is wide enough for any sum of doubles. Bit 0 is worth 2^-1074, the least double.
 *
 * <pre>
 * 0        1               67             68          69          70
 * | digit  | digit  | ...  | signed digit | +Infinity | -Infinity | NaN |
 * </pre>
 *
 * A digit is worth 2^32 of the one before, and has a whole long, so that carries can wait. The last three words are
 * positive once such a value has been added. So adding two numbers' words one by one adds the numbers.
 */
public final class FixedPointSum {
    public static final int DIGITS = 68;

    private static final int TOP = DIGITS - 1;
    private static final int PLUS_INFINITY = TOP + 1;
    private static final int MINUS_INFINITY = TOP + 2;
    private static final int NAN = TOP + 3;
    private static final long DIGIT = 0xffff_ffffL;
    private static final int ADDS_PER_CARRY = 1 << 29;

    private final long[] words = new long[NAN + 1];
    private int adds;

    public FixedPointSum() {}

    /** The words themselves, carried, so that those of up to 2^31 numbers can be added into them. */
    public long[] words() {
        carry();
        return words;
    }

    public void clear() {
        Arrays.fill(words, 0);
    }

    /** The nearest double, or the even one of two. */
    public double round() {
        carry();
        double nonFinite = nonFinite();
        if (nonFinite != 0) {
            return nonFinite;
        }
        if (words[TOP] >= 0) {
            return roundMagnitude();
        }
        negate();
        double magnitude = roundMagnitude();
        negate();
        return -magnitude;
    }

    void add(double value) {
        long bits = Double.doubleToRawLongBits(value);
        if (Double.isFinite(value)) {
            long leadingBit = Math.abs(value) < Double.MIN_NORMAL ? 0 : 1L << 52;
            addMagnitude(leadingBit | (bits << 12 >>> 12), (int) (bits >>> 52));
        } else {
            words[Double.isNaN(value) ? NAN : value > 0 ? PLUS_INFINITY : MINUS_INFINITY] = 1;
        }
    }

    /** Adds a sum of the significands of doubles that have the same top twelve bits. */
    void addMagnitude(long significands, int signAndExponent) {
        add(signAndExponent > 0x7ff ? -significands : significands, Math.max((signAndExponent & 0x7ff) - 1, 0));
    }

    /** Adds {@code value * 2^position}. */
    void add(long value, int position) {
        int digit = position >> 5;
        int shift = position & 31;
        long upper = value >> (32 - shift);
        words[digit] += (value << shift) & DIGIT;
        words[digit + 1] += upper & DIGIT;
        words[digit + 2] += upper >> 32;
        if (++adds == ADDS_PER_CARRY) {
            carry();
        }
    }

    void add(FixedPointSum other) {
        for (int i = 0; i < words.length; i++) {
            words[i] += other.words[i];
        }
        carry();
    }

    /** The IEEE sum of the infinities and NaNs that were added, or 0 if there were none. */
    public double nonFinite() {
        return (words[NAN] > 0 ? Double.NaN : 0)
                + (words[PLUS_INFINITY] > 0 ? Double.POSITIVE_INFINITY : 0)
                + (words[MINUS_INFINITY] > 0 ? Double.NEGATIVE_INFINITY : 0);
    }

    private void carry() {
        adds = 0;
        long carry = 0;
        for (int i = 0; i < TOP; i++) {
            carry += words[i];
            words[i] = carry & DIGIT;
            carry >>= 32;
        }
        words[TOP] += carry;
        // Only a sum that is added to itself again and again gets here, at 2^77 times the greatest double.
        if (words[TOP] != (int) words[TOP]) {
            words[words[TOP] > 0 ? PLUS_INFINITY : MINUS_INFINITY] = 1;
        }
        if (nonFinite() != 0) {
            Arrays.fill(words, 0, PLUS_INFINITY, 0);
        }
        for (int i = PLUS_INFINITY; i <= NAN; i++) {
            words[i] = Math.min(words[i], 1);
        }
    }

    private void negate() {
        long carry = 0;
        for (int i = 0; i <= TOP; i++) {
            carry -= words[i];
            words[i] = i < TOP ? carry & DIGIT : carry;
            carry >>= 32;
        }
    }

    private double roundMagnitude() {
        int top = TOP;
        while (top > 1 && words[top] == 0) {
            top--;
        }
        long leading = words[top] << 32 | words[top - 1];
        if (top == 1 && leading >>> 53 == 0) {
            return Double.longBitsToDouble(leading);
        }
        int zeros = Long.numberOfLeadingZeros(leading);
        long next = top > 1 ? words[top - 2] << zeros : 0;
        leading = leading << zeros | next >>> 32;
        long rest = (leading & 1) | (next & DIGIT);
        for (int i = 0; i < top - 2; i++) {
            rest |= words[i];
        }
        // The conversion rounds 63 bits, of which the last stands for all below. Scaling then changes no digit.
        return Math.scalb((double) (leading >>> 1 | (rest == 0 ? 0 : 1)), 32 * (top - 1) - zeros + 1 - 1074);
    }
}
