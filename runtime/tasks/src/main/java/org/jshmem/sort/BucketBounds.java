package org.jshmem.sort;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jshmem.values.KeyHash;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/**
 * The items at which one bucket ends and the next begins, chosen from a sample. A <i>place</i> is an item's index in all
 * PEs' lists joined, and decides between equal items.
 */
final class BucketBounds<T> {
    private static final int ITEMS_PER_BUCKET = 8192;
    private static final int MAX_BUCKETS_FOR_CACHE = 4096;

    /** A bucket on the border of two PEs' shares is sorted by both, so each PE has several. */
    private static final int MIN_BUCKETS_PER_PE = 4;

    private static final int SAMPLES_PER_BUCKET = 4;

    private record SampledItem<T>(int number, T item) {}

    private final ValueType<T> type;
    private final Comparator<? super T> order;
    private final long total;
    private final int samples;
    private final List<T> items = new ArrayList<>();
    private final long[] places;

    BucketBounds(ValueType<T> type, Comparator<? super T> order, long total, int pes) {
        long wanted =
                Math.max(MIN_BUCKETS_PER_PE * (long) pes, Math.min(total / ITEMS_PER_BUCKET, MAX_BUCKETS_FOR_CACHE));
        int buckets = (int) Math.clamp(total / SAMPLES_PER_BUCKET, 1, wanted);
        this.type = type;
        this.order = order;
        this.total = total;
        this.samples = buckets == 1 ? 0 : buckets * SAMPLES_PER_BUCKET;
        this.places = new long[buckets - 1];
    }

    int buckets() {
        return places.length + 1;
    }

    /** The samples that lie in one PE's list, whose first item has the given place. */
    byte[] encodeSamples(List<T> input, long start) {
        ValueWriter out = new ValueWriter();
        for (int number = 0; number < samples; number++) {
            long index = placeOf(number) - start;
            if (index >= 0 && index < input.size()) {
                write(new SampledItem<>(number, input.get((int) index)), out);
            }
        }
        return out.toByteArray();
    }

    /** Picks the bounds from all samples, which come in the order of their places. */
    byte[] choose(byte[] encodedSamples) {
        List<SampledItem<T>> all = readAll(encodedSamples);
        all.sort((a, b) -> order.compare(a.item(), b.item()));
        ValueWriter out = new ValueWriter();
        for (int bucket = 1; bucket < buckets(); bucket++) {
            write(all.get(bucket * SAMPLES_PER_BUCKET), out);
        }
        return out.toByteArray();
    }

    void decode(byte[] chosen) {
        for (SampledItem<T> bound : readAll(chosen)) {
            places[items.size()] = placeOf(bound.number());
            items.add(bound.item());
        }
    }

    int bucketOf(T item, long place) {
        int low = 0;
        for (int high = places.length; low < high; ) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(item, items.get(middle));
            if (sign > 0 || (sign == 0 && place >= places[middle])) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** One of each equal stretch of the input, and not its first, which a periodic input would fool. */
    private long placeOf(int sample) {
        long from = stretchStart(sample);
        return from + Math.unsignedMultiplyHigh(KeyHash.of(sample), stretchStart(sample + 1) - from);
    }

    private long stretchStart(int sample) {
        return sample * (total / samples) + sample * (total % samples) / samples;
    }

    private void write(SampledItem<T> sample, ValueWriter out) {
        out.putCount(sample.number());
        type.write(sample.item(), out);
    }

    @SuppressWarnings("NullAway") // A null arrives only where the program gave one.
    private List<SampledItem<T>> readAll(byte[] bytes) {
        List<SampledItem<T>> all = new ArrayList<>();
        for (ValueReader in = new ValueReader(bytes); in.hasMore(); ) {
            all.add(new SampledItem<>(in.getCount(), type.read(in)));
        }
        return all;
    }
}
