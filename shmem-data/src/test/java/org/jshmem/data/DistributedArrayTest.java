package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.HeapExhaustedException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.internal.HeapSpan;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributedArrayTest {
    @TempDir
    Path folder;

    @Test
    void ownersAreRightForEveryLength() {
        Random random = new Random(1);
        for (int trial = 0; trial < 20_000; trial++) {
            long length = 1 + (random.nextLong() >>> random.nextInt(2, 64));
            int pes = 1 + random.nextInt(1 << random.nextInt(17));
            BlockDistribution blocks = new BlockDistribution(length, pes);
            int pe = (int) (random.nextLong(length) / Math.ceilDiv(length, pes));
            assertThat(new int[] {blocks.owner(blocks.start(pe)), blocks.owner(blocks.end(pe) - 1)})
                    .containsOnly(pe);
            int bits = random.nextInt(Math.min(12, Long.SIZE - Long.numberOfLeadingZeros(blocks.block)));
            assertThat(blocks.region(blocks.start(pe), bits)).isEqualTo(pe << bits);
            assertThat(blocks.region(blocks.end(pe) - 1, bits) >> bits).isEqualTo(pe);
            assertThat(blocks.end(pes - 1)).isEqualTo(length);
        }
    }

    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            spml = {"shm", "mixed"})
    void resultsHaveTheSameBitsOnAnyPeCount(Shmem shmem) throws IOException {
        for (int length : new int[] {1, 13, 2503}) {
            Random random = new Random(length);
            double[] values = random.doubles(length)
                    .map(x -> Math.scalb(x - 0.5, random.nextInt(-60, 60)))
                    .toArray();
            DistributedDoubleArray doubles = DistributedDoubleArray.create(shmem, length);
            doubles.fill(i -> values[(int) i]);
            assertThat(doubles.sum()).isEqualTo(exactSum(values));
            assertThat(doubles.min()).isEqualTo(Arrays.stream(values).min().orElseThrow());
            assertThat(doubles.max()).isEqualTo(Arrays.stream(values).max().orElseThrow());

            Path path = folder.resolve("doubles.npy");
            doubles.writeNpy(path);
            ByteBuffer expected = ByteBuffer.allocate(length * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            expected.asDoubleBuffer().put(values);
            assertThat(ByteBuffer.wrap(Files.readAllBytes(path)).position(128)).isEqualTo(expected);
            double[] read = new double[length];
            DistributedDoubleArray.readNpy(shmem, path).getInto(0, read, 0, length);
            assertThat(read).isEqualTo(values);

            DistributedFloatArray floats = DistributedFloatArray.create(shmem, length);
            floats.fill(i -> values[(int) i]);
            assertThat(floats.sum())
                    .isEqualTo(
                            exactSum(Arrays.stream(values).map(x -> (float) x).toArray()));
            assertThat(floats.min()).isEqualTo((float) doubles.min());

            long[] integers = random.longs(length).toArray();
            DistributedLongArray longs = DistributedLongArray.create(shmem, length);
            DistributedIntArray ints = DistributedIntArray.create(shmem, length);
            DistributedShortArray shorts = DistributedShortArray.create(shmem, length);
            DistributedByteArray bytes = DistributedByteArray.create(shmem, length);
            longs.fill(i -> integers[(int) i]);
            ints.fill(i -> (int) integers[(int) i]);
            shorts.fill(i -> (int) integers[(int) i]);
            bytes.fill(i -> (int) integers[(int) i]);
            assertStatistics(LongStream.of(integers), longs.sum(), longs.min(), longs.max());
            assertStatistics(LongStream.of(integers).map(x -> (int) x), ints.sum(), ints.min(), ints.max());
            assertStatistics(LongStream.of(integers).map(x -> (short) x), shorts.sum(), shorts.min(), shorts.max());
            assertStatistics(LongStream.of(integers).map(x -> (byte) x), bytes.sum(), bytes.min(), bytes.max());
            bytes.writeNpy(path);
            assertThat(DistributedShortArray.readNpy(shmem, path).sum()).isEqualTo(bytes.sum());

            assertThat(longs.local().length()).isEqualTo(longs.end() - longs.start());
            for (int i = 0; i < length; i++) {
                boolean own = i >= longs.start() && i < longs.end();
                assertThat(bytes.owner(i) == shmem.myPe()).isEqualTo(own);
                assertThat(!own || longs.local().getLocal(i - longs.start()) == integers[i])
                        .isTrue();
            }
        }
    }

    @ShmemTest(
            pes = {1, 5},
            spml = "shm")
    void zerosNansAndEmptyArraysFollowMath(Shmem shmem) {
        DistributedDoubleArray array = DistributedDoubleArray.create(shmem, 3);
        for (long odd : new long[] {0, 1, 2}) {
            array.fill(i -> i == odd ? -0.0 : 0.0);
            assertThat(List.of(array.min(), array.max(), array.sum())).containsExactly(-0.0, 0.0, 0.0);
            array.fill(i -> i == odd ? Double.NaN : 1);
            assertThat(List.of(array.min(), array.max(), array.sum())).containsOnly(Double.NaN);
            array.fill(i -> i == odd ? -Double.MAX_VALUE : Double.MAX_VALUE);
            assertThat(array.sum()).isEqualTo(Double.MAX_VALUE);
        }
        DistributedIntArray.create(shmem, 0).writeNpy(folder.resolve("empty.npy"));
        DistributedDoubleArray empty = DistributedDoubleArray.readNpy(shmem, folder.resolve("empty.npy"));
        empty.getAll(new long[0], new double[0]);
        empty.addAll(new long[0], new double[0]);
        assertThat(empty.local().length()).isZero();
        assertThat(List.of(empty.min(), empty.max(), empty.sum()))
                .containsExactly(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.0);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"})
    void scatteredAccessReachesEveryOwner(Shmem shmem) {
        // Too few indices to batch; enough to copy the array; and too sparse for that, but several batchers full.
        for (int length : new int[] {1001, 70_001, 600_001}) {
            long[] indices = new Random(length)
                    .longs(length < 2000 ? 200 : 150_000, 0, length)
                    .toArray();
            Arrays.sort(indices, 0, indices.length / 3);
            long[] operands =
                    LongStream.range(0, indices.length).map(k -> k % 7 - 3).toArray();
            long[] totals = new long[length];
            for (int k = 0; k < indices.length; k++) {
                totals[(int) indices[k]] += 2 * operands[k] * shmem.nPes();
            }
            long[] expected = LongStream.of(indices).map(i -> totals[(int) i]).toArray();

            DistributedLongArray longs = DistributedLongArray.create(shmem, length);
            DistributedFloatArray floats = DistributedFloatArray.create(shmem, length);
            float[] reals = new float[indices.length];
            IntStream.range(0, reals.length).forEach(k -> reals[k] = (float) (2 * operands[k]));
            IntStream.range(0, 2).parallel().forEach(_ -> longs.addAll(indices, operands));
            floats.addAll(indices, reals);
            assertThat(longs.sum()).isEqualTo(LongStream.of(totals).sum());

            DistributedByteArray bytes = DistributedByteArray.create(shmem, length);
            bytes.fill(i -> (int) totals[(int) i]);
            byte[] small = new byte[indices.length];
            bytes.getAll(indices, small, small.length - 1);
            floats.getAll(indices, reals);
            longs.getAll(indices, indices);
            assertThat(Arrays.mismatch(indices, expected)).isEqualTo(-1);
            assertThat(IntStream.range(0, small.length - 1)
                            .filter(k -> small[k] != (byte) expected[k] || reals[k] != (float) expected[k]))
                    .isEmpty();
            assertThat(small[small.length - 1]).isZero();
        }
    }

    @ShmemTest(
            pes = {1, 3, 5},
            spml = {"shm", "mixed"})
    void accumulateAddsInPeOrderAndThenAsGiven(Shmem shmem) {
        for (int length : new int[] {2, 700_001}) {
            DistributedDoubleArray doubles = DistributedDoubleArray.create(shmem, length);
            DistributedFloatArray floats = DistributedFloatArray.create(shmem, length);
            DistributedLongArray longs = DistributedLongArray.create(shmem, length);
            DistributedByteArray bytes = DistributedByteArray.create(shmem, length);
            double[] doubleSums = new double[length];
            float[] floatSums = new float[length];
            long[] longSums = new long[length];
            for (int call = 0; call < 2; call++) {
                // In each call one PE has no adds, and the others' fill several buckets, first for one owner alone.
                long[] indices = {};
                long[] integers = {};
                double[] reals = {};
                for (int pe = 0; pe < shmem.nPes(); pe++) {
                    Random random = new Random(10 * pe + call);
                    int count = pe == call + 1 ? 0 : 90_000;
                    long[] theirs = random.longs(count, 0, 200)
                            .map(i -> i * 3517 % length)
                            .toArray();
                    Arrays.sort(theirs, 0, count * 2 / 3);
                    // One PE's integers just fit in an int, and the next one's just do not.
                    long bound = (1L << 31) + pe % 2;
                    long[] theirIntegers = random.longs(count, 0, 3)
                            .map(k -> k == 0 ? bound - 1 : k == 1 ? -bound : 5)
                            .toArray();
                    double[] theirReals = random.doubles(count, -1, 1).toArray();
                    for (int k = 0; k < count; k++) {
                        doubleSums[(int) theirs[k]] += theirReals[k];
                        floatSums[(int) theirs[k]] += (float) theirReals[k];
                        longSums[(int) theirs[k]] += theirIntegers[k];
                    }
                    if (pe == shmem.myPe()) {
                        indices = theirs;
                        integers = theirIntegers;
                        reals = theirReals;
                    }
                }
                float[] narrowReals = new float[indices.length];
                byte[] narrowIntegers = new byte[indices.length];
                for (int k = 0; k < indices.length; k++) {
                    narrowReals[k] = (float) reals[k];
                    narrowIntegers[k] = (byte) integers[k];
                }
                doubles.accumulate(indices, reals);
                floats.accumulate(indices, narrowReals);
                bytes.accumulate(indices, narrowIntegers);
                longs.accumulate(Arrays.copyOf(indices, indices.length + 1), integers, indices.length);
            }
            assertThat(LongStream.range(0, 200).map(i -> i * 3517 % length)).allMatch(i -> {
                int at = i.intValue();
                return doubles.get(i) == doubleSums[at]
                        && floats.get(i) == floatSums[at]
                        && longs.get(i) == longSums[at]
                        && bytes.get(i) == (byte) longSums[at];
            });
            assertThat(longs.sum()).isEqualTo(LongStream.of(longSums).sum());
            List.of(doubles, floats, longs, bytes).forEach(DistributedArray::free);
        }
    }

    /** The counts make pieces of one round and of many, sorted by region and not, and some take several pieces. */
    @ShmemTest(
            pes = {1, 3},
            spml = {"shm", "mixed"})
    void accumulateReachesEveryRegionOfALargeArray(Shmem shmem) {
        int length = 600_007;
        int[] counts = {500_000, 3_000, 40_000};
        DistributedLongArray longs = DistributedLongArray.create(shmem, length);
        DistributedDoubleArray doubles = DistributedDoubleArray.create(shmem, length);
        long[] longSums = new long[length];
        double[] doubleSums = new double[length];
        for (int call = 0; call < counts.length; call++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                long[] indices = new Random(10 * pe + call)
                        .longs(counts[(pe + call) % counts.length], 0, length)
                        .toArray();
                indices[0] = length - 1L;
                // Only the last value of a call needs more than an int.
                long[] integers = LongStream.of(indices).map(i -> i % 7 - 3).toArray();
                integers[integers.length - 1] = Long.MIN_VALUE / 3;
                double[] reals = new Random(pe).doubles(indices.length).toArray();
                for (int k = 0; k < indices.length; k++) {
                    longSums[(int) indices[k]] += integers[k];
                    doubleSums[(int) indices[k]] += reals[k];
                }
                if (pe == shmem.myPe()) {
                    longs.accumulate(indices, integers);
                    doubles.accumulate(indices, reals);
                }
            }
        }
        // An index beyond the first piece is checked before anything is added, too.
        long[] lastIsBad = new long[500_000];
        Arrays.fill(lastIsBad, 1);
        lastIsBad[499_999] = shmem.myPe() == 0 ? length : 0;
        assertThatThrownBy(() -> longs.accumulate(lastIsBad, lastIsBad)).hasMessageContaining("[499999] is 600007");

        long[] integers = new long[length];
        double[] reals = new double[length];
        longs.getInto(0, integers, 0, length);
        doubles.getInto(0, reals, 0, length);
        assertThat(Arrays.mismatch(integers, longSums)).isEqualTo(-1);
        assertThat(Arrays.mismatch(reals, doubleSums)).isEqualTo(-1);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "mixed"})
    void pesThatShareMemoryAreReachedWithNoSorting(Shmem shmem) {
        boolean shared = IntStream.range(0, 3).allMatch(shmem::sharesMemoryWith);
        assertThat(HeapSpan.of(shmem.mallocLong(1), 3) != null).isEqualTo(shared);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void anotherThreadIsRefusedDuringAccumulate(Shmem shmem) {
        DistributedLongArray array = DistributedLongArray.create(shmem, 10);
        CompletableFuture<?> adder = CompletableFuture.runAsync(
                () -> {
                    while (!array.isFreed()) {
                        array.atomicInc(0);
                    }
                },
                Thread.ofPlatform().daemon()::start);
        long[] zeros = new long[100_000];
        while (shmem.world().reduce(ReduceOp.MIN, adder.isDone() ? 1 : 0) == 0) {
            array.accumulate(zeros, zeros);
        }
        assertThat(adder.exceptionNow()).hasMessageContaining("another thread is in accumulate");
        array.atomicInc(0);
    }

    @ShmemTest(pes = 5)
    void rangesAndAtomicsReachTheirOwners(Shmem shmem) {
        DistributedIntArray array = DistributedIntArray.create(shmem, 11);
        if (shmem.myPe() == 4) {
            array.put(1, new int[] {-1, 1, 2, 3, 4, 5, 6, 7, 8, 9, -1}, 1, 9);
            array.put(10, 10);
        }
        assertThat(array.sum()).isEqualTo(55);
        array.atomicAdd(0, 2);
        array.atomicInc(3);
        array.atomicOr(4, 8 << shmem.myPe());
        array.atomicXor(5, 1);
        array.atomicAnd(7, 6);
        int winners = (array.atomicCompareSwap(9, 9, 90) == 9 ? 1 : 0) + (array.atomicSwap(8, 80) == 8 ? 1 : 0);
        assertThat(shmem.world().reduce(Integer.class, winners, Integer::sum)).isEqualTo(2);
        shmem.barrierAll();
        int[] all = new int[12];
        array.getInto(0, all, 1, 11);
        assertThat(all).containsExactly(0, 10, 1, 2, 8, 252, 4, 6, 6, 80, 90, 10);
        assertThat(array.get(10)).isEqualTo(10);
    }

    @ShmemTest(pes = 3)
    void wrongArgumentsChangeNothing(Shmem shmem) {
        DistributedLongArray array = DistributedLongArray.create(shmem, 7);
        long[] ones = {1, 1, 1};
        for (long bad : new long[] {-1, 7, Long.MIN_VALUE, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> array.addAll(new long[] {0, 6, bad}, ones))
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessage("indices[2] is " + bad + ", which is out of bounds for length 7");
            assertAllThrow(
                    IndexOutOfBoundsException.class,
                    () -> array.getAll(new long[] {0, bad}, ones),
                    () -> array.get(bad),
                    () -> array.put(bad, 1),
                    () -> array.owner(bad),
                    () -> array.put(bad, ones, 0, 1));
        }
        assertAllThrow(
                IndexOutOfBoundsException.class,
                () -> array.put(5, ones, 0, 3),
                () -> array.put(2, ones, 1, 3),
                () -> array.getInto(2, ones, 0, -1),
                () -> array.addAll(new long[4], ones),
                () -> array.getAll(ones, ones, 4));
        assertThatThrownBy(() -> array.accumulate(new long[] {0, shmem.myPe() == 1 ? 7 : 6}, ones))
                .isInstanceOf(shmem.myPe() == 1 ? IndexOutOfBoundsException.class : ShmemException.class)
                .hasMessageContaining("indices[1] is 7");
        long[] dense = LongStream.range(0, 99).map(k -> k < 98 ? 1 : 1L << 32).toArray();
        assertThatThrownBy(() -> array.accumulate(dense, dense)).hasMessageContaining("indices[98] is 4294967296");
        assertThatThrownBy(() -> array.accumulate(shmem.myPe() == 1 ? null : ones, ones))
                .isInstanceOf(shmem.myPe() == 1 ? NullPointerException.class : ShmemException.class);
        assertThat(ones).containsOnly(1);
        assertThat(array.max()).isZero();

        assertAllThrow(IllegalArgumentException.class, () -> DistributedLongArray.create(shmem, -1));
        assertAllThrow(CollectiveMismatchException.class, () -> DistributedLongArray.create(shmem, 7 + shmem.myPe()));
        assertAllThrow(HeapExhaustedException.class, () -> DistributedLongArray.create(shmem, 1L << 50));
        assertThatThrownBy(() -> array.fill(i -> 1 / (i - 4)))
                .isInstanceOf(shmem.myPe() == 1 ? ArithmeticException.class : ShmemException.class)
                .hasMessageContaining("/ by zero");
        array.writeNpy(folder.resolve("longs.npy"));
        assertThatThrownBy(() -> DistributedIntArray.readNpy(shmem, folder.resolve("longs.npy")))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("it holds int64 ('<i8'), but int32");

        array.free();
        assertAllThrow(
                IllegalStateException.class,
                array::free,
                array::sum,
                array::local,
                () -> array.get(0),
                () -> array.getAll(new long[0], ones),
                () -> array.writeNpy(folder.resolve("freed.npy")));
    }

    @Test
    void aCheckpointRestoresOnAnotherPeCount() {
        Shmem.builder().pes(3).run(shmem -> {
            DistributedShortArray array = DistributedShortArray.create(shmem, 4);
            array.put(3 - shmem.myPe(), (short) -(shmem.myPe() + 1));
            shmem.checkpoint(folder).add("array", array).save(9);
        });
        Shmem.builder().pes(5).run(shmem -> {
            DistributedShortArray array = DistributedShortArray.create(shmem, 4);
            assertThat(shmem.checkpoint(folder).add("array", array).restore()).hasValue(9);
            short[] all = new short[4];
            array.getInto(0, all, 0, 4);
            assertThat(all).containsExactly(0, -3, -2, -1);
        });
    }

    private static double exactSum(double[] values) {
        return Arrays.stream(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    private static void assertStatistics(LongStream values, long... sumMinMax) {
        var expected = values.summaryStatistics();
        assertThat(sumMinMax).containsExactly(expected.getSum(), expected.getMin(), expected.getMax());
    }

    private static void assertAllThrow(Class<? extends Throwable> type, ThrowingCallable... calls) {
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call).isInstanceOf(type);
        }
    }
}
