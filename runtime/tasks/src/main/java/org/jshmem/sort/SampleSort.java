package org.jshmem.sort;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/**
 * One PE's part in a stable sort of all PEs' items. A sample gives the bounds of many buckets. Each item is encoded into
 * its bucket, and each bucket goes to the PEs whose share of the sorted whole it touches, which decode and sort it.
 *
 * <p>A bucket's objects are made together and fit the cache, so comparisons seldom miss it, as they do in the last merges
 * of one large sort. Equal items are told apart by their place in the input, so they spread over buckets as others do.
 */
public final class SampleSort<T> {
    /** Holds back what the program's code throws, until all PEs can leave the call together. */
    public interface SortFailures {
        /** Runs the work, unless this PE has failed. */
        void runUnlessFailed(Runnable work);

        /** The same for work that gives bytes. A PE that has failed gives none. */
        byte[] bytesUnlessFailed(Supplier<byte[]> work);

        /** Collective: throws on all PEs if any has failed. */
        void vote();
    }

    private static final byte[] NO_BYTES = {};

    private final CollectiveGroup group;
    private final SubjectCall steps;
    private final SortFailures failures;
    private final ValueType<T> type;
    private final Comparator<? super T> order;

    public SampleSort(
            CollectiveGroup group,
            SubjectCall steps,
            SortFailures failures,
            ValueType<T> type,
            Comparator<? super T> order) {
        this.group = group;
        this.steps = steps;
        this.failures = failures;
        this.type = type;
        this.order = order;
    }

    /** Collective: this PE's share of the sorted whole, as copies. The items stay as they are. */
    public List<T> sort(List<T> items) {
        failures.vote();
        long[] sizes = group.allgatherValue(steps.call(), items.size());
        long total = LongStream.of(sizes).sum();
        long start = LongStream.of(sizes).limit(group.rank()).sum();
        if (total == 0) {
            return List.of();
        }
        List<T> input = items instanceof RandomAccess ? items : new ArrayList<>(items);
        BucketBounds<T> bounds = chooseBounds(input, start, total);
        ValueWriter[] buckets = new ValueWriter[bounds.buckets()];
        Arrays.setAll(buckets, _ -> new ValueWriter());
        int[] counts = new int[buckets.length];
        failures.runUnlessFailed(() -> {
            for (int i = 0; i < input.size(); i++) {
                T item = input.get(i);
                int bucket = bounds.bucketOf(item, start + i);
                type.write(item, buckets[bucket]);
                counts[bucket]++;
            }
        });
        failures.vote();
        BucketPlan plan = new BucketPlan(
                sumOverPes(IntStream.of(counts)),
                sumOverPes(Stream.of(buckets).mapToInt(ValueWriter::size)),
                group.size());
        return exchange(plan, buckets, counts);
    }

    private BucketBounds<T> chooseBounds(List<T> input, long start, long total) {
        BucketBounds<T> bounds = new BucketBounds<>(type, order, total, group.size());
        byte[] own = failures.bytesUnlessFailed(() -> bounds.encodeSamples(input, start));
        byte[] samples = steps.combine(own, (first, second) -> failures.bytesUnlessFailed(() -> join(first, second)));
        failures.vote();
        byte[] chosen = steps.broadcast(
                group.rank() == 0 ? failures.bytesUnlessFailed(() -> bounds.choose(samples)) : NO_BYTES);
        failures.vote();
        failures.runUnlessFailed(() -> bounds.decode(chosen));
        return bounds;
    }

    private List<T> exchange(BucketPlan plan, ValueWriter[] buckets, int[] counts) {
        int me = group.rank();
        long origin = plan.start(plan.firstBucket(me, 0));
        List<T> received = new ArrayList<>();
        failures.runUnlessFailed(() -> received.addAll(Collections.nCopies(
                Math.toIntExact(plan.start(plan.firstBucket(me, plan.rounds())) - origin), null)));
        int[] filled = new int[buckets.length];
        for (int round = 0; round < plan.rounds(); round++) {
            byte[][] blocks = new byte[group.size()][];
            for (int pe = 0; pe < blocks.length; pe++) {
                int from = plan.firstBucket(pe, round);
                int to = plan.firstBucket(pe, round + 1);
                blocks[pe] = failures.bytesUnlessFailed(() -> pack(buckets, counts, from, to));
            }
            steps.alltoall(blocks);
            int from = plan.firstBucket(me, round);
            int to = plan.firstBucket(me, round + 1);
            failures.runUnlessFailed(() -> {
                for (byte[] block : blocks) {
                    unpack(block, received, bucket -> (int) (plan.start(bucket) - origin), filled);
                }
                for (int bucket = from; bucket < to; bucket++) {
                    int first = (int) (plan.start(bucket) - origin);
                    received.subList(first, first + filled[bucket]).sort(order);
                }
            });
        }
        failures.vote();
        return plan.shareStart(me) == plan.shareStart(me + 1)
                ? List.of()
                : received.subList((int) (plan.shareStart(me) - origin), (int) (plan.shareStart(me + 1) - origin));
    }

    /** Each bucket that is not empty: its number, its count, and its items. */
    private static byte[] pack(ValueWriter[] buckets, int[] counts, int from, int to) {
        ByteArrayOutputStream block = new ByteArrayOutputStream();
        ValueWriter head = new ValueWriter();
        for (int bucket = from; bucket < to; bucket++) {
            if (counts[bucket] > 0) {
                head.truncate(0);
                head.putCount(bucket);
                head.putCount(counts[bucket]);
                block.write(head.array(), 0, head.size());
                block.write(buckets[bucket].array(), 0, buckets[bucket].size());
            }
        }
        return block.toByteArray();
    }

    @SuppressWarnings("NullAway") // A null arrives only where the program gave one.
    private void unpack(byte[] block, List<T> received, IntUnaryOperator bucketStart, int[] filled) {
        for (ValueReader in = new ValueReader(block); in.hasMore(); ) {
            int bucket = in.getCount();
            int count = in.getCount();
            int first = bucketStart.applyAsInt(bucket) + filled[bucket];
            for (int i = 0; i < count; i++) {
                received.set(first + i, type.read(in));
            }
            filled[bucket] += count;
        }
    }

    private long[] sumOverPes(IntStream own) {
        long[] sums = own.asLongStream().toArray();
        group.reduceArray(ReduceOperator.SUM, ElementType.LONG, sums, sums.length);
        return sums;
    }

    private static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, Math.addExact(first.length, second.length));
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
