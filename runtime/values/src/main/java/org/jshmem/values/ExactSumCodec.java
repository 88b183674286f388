package org.jshmem.values;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jshmem.sum.BlockSummer;
import org.jshmem.sum.FixedPointSum;
import org.jspecify.annotations.Nullable;

/**
 * The codec of the API's {@code ExactSum}, which lies in a module above this one. Equal sums have equal bytes.
 *
 * @param create makes a sum of zero
 * @param summer gives what is inside a sum
 */
public record ExactSumCodec(Supplier<Object> create, Function<Object, BlockSummer> summer) implements Codec {
    static final String CLASS_NAME = "org.jshmem.ExactSum";

    private static @Nullable ExactSumCodec registered;

    /** Called once, by the initialiser of {@code ExactSum}. */
    public static void register(ExactSumCodec codec) {
        registered = codec;
    }

    static ExactSumCodec of(Class<?> exactSum) {
        try {
            Class.forName(CLASS_NAME, true, exactSum.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return Objects.requireNonNull(registered);
    }

    @Override
    public void write(Object value, ValueWriter out) {
        FixedPointSum total = new FixedPointSum();
        summer.apply(value).addTo(total);
        long[] digits = total.words();
        double nonFinite = total.nonFinite();
        out.putBoolean(nonFinite == 0);
        if (nonFinite != 0) {
            out.putLong(Double.doubleToLongBits(nonFinite));
            return;
        }
        // Digits that only repeat the sign are left out, as are zeros at the low end.
        int last = FixedPointSum.DIGITS - 1;
        while (last > 0 && (int) digits[last] == (int) digits[last - 1] >> 31) {
            last--;
        }
        int first = 0;
        while (first < last && digits[first] == 0) {
            first++;
        }
        out.putCount(first);
        out.putCount(last);
        for (int i = first; i <= last; i++) {
            out.putInt((int) digits[i]);
        }
    }

    @Override
    public Object read(ValueReader in) {
        Object sum = create.get();
        if (!in.getBoolean()) {
            summer.apply(sum).add(in.getDouble());
            return sum;
        }
        FixedPointSum total = new FixedPointSum();
        long[] digits = total.words();
        int first = in.getIndex(FixedPointSum.DIGITS, "digit");
        int last = in.getIndex(FixedPointSum.DIGITS, "digit");
        for (int i = first; i <= last; i++) {
            digits[i] = i < last ? Integer.toUnsignedLong(in.getInt()) : in.getInt();
        }
        summer.apply(sum).add(total);
        return sum;
    }
}
