package org.jshmem.spml;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.jshmem.spml.SpmlJob.allocate;
import static org.jshmem.spml.SpmlJob.meet;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * What every transport must do. PEs meet through the job and not the transport, so a target that is in {@code meet}
 * makes no library call: these tests also show that it need not.
 */
public abstract class TransportContract {
    private static final int PES = 3;

    /** One PE's part, with the default port, the next PE and the previous one. */
    protected interface ContractBody {
        void run(Spml spml, Port port, int next, int previous) throws Exception;
    }

    /** The name of the component under test. */
    protected abstract String transport();

    protected Map<String, String> settings() {
        return Map.of("spml", transport());
    }

    protected final void onRing(ContractBody part) {
        SpmlJob.run(PES, settings(), spml -> {
            int me = spml.environment().rank();
            part.run(spml, spml.open(TrafficClass.DEFAULT), (me + 1) % PES, (me + PES - 1) % PES);
        });
    }

    protected static MemorySegment heap(Spml spml) {
        return spml.environment().heap().memory();
    }

    protected static long awaitAtLeast(Spml spml, long offset, long value) {
        long seen;
        for (long state = Waiter.START; (seen = WordAccess.load(heap(spml), offset, 8)) < value; ) {
            state = spml.environment().waiter().idle(state, (_, _) -> "a flag", 0, 0);
        }
        return seen;
    }

    private static byte[] noise(int length, long seed) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    @Test
    void reachesPeersByNameAndItselfDirectly() {
        onRing((spml, _, next, _) -> {
            assertThat(spml.transport(next)).isEqualTo(transport());
            assertThat(spml.transport(spml.environment().rank())).isEqualTo("self");
        });
    }

    @Test
    void wordsOfEveryWidthKeepTheirSignAndSpareTheirNeighbours() {
        onRing((spml, port, next, _) -> {
            long base = allocate(spml, 1024);
            for (int width = 1; width <= 8; width *= 2) {
                long word = base + 64L * width;
                port.store(next, word, width, -2);
                port.quiet();
                assertThat(port.load(next, word, width)).isEqualTo(-2);
                assertThat(port.load(next, word - width, width)).isZero();
                assertThat(port.load(next, word + width, width)).isZero();
            }
        });
    }

    @Test
    void bytesOfAnyLengthAndAlignmentArriveAndComeBack() {
        onRing((spml, port, next, previous) -> {
            for (int length : new int[] {0, 1, 7, 8, 9, 4063, 4081, 65_537, 262_129, 3_000_001}) {
                long offset = allocate(spml, length + 16) + 3;
                byte[] sent = noise(length + 5, spml.environment().rank());
                port.put(next, offset, sent, 5, length);
                port.quiet();
                meet(spml);

                byte[] expected = new byte[length + 2];
                System.arraycopy(noise(length + 5, previous), 5, expected, 1, length);
                assertThat(Arrays.mismatch(
                                heap(spml).asSlice(offset - 1, length + 2).toArray(JAVA_BYTE), expected))
                        .isEqualTo(-1);
                byte[] back = Arrays.copyOf(Arrays.copyOf(sent, 5), length + 5);
                port.get(next, offset, back, 5, length);
                assertThat(Arrays.mismatch(back, sent)).isEqualTo(-1);
            }
        });
    }

    @Test
    void everyKindOfLocalSideWorks() {
        onRing((spml, port, next, _) -> {
            int bytes = 1_200_000;
            long offset = allocate(spml, 2L * bytes);
            MemorySegment original = MemorySegment.ofArray(noise(bytes, next));
            port.put(next, offset, original, 0, bytes);
            port.quiet();
            try (Arena confined = Arena.ofConfined()) {
                for (Object local : List.of(
                        new short[bytes / 2],
                        new int[bytes / 4],
                        new float[bytes / 4],
                        new long[bytes / 8],
                        new double[bytes / 8],
                        confined.allocate(bytes),
                        Arena.ofAuto().allocate(bytes))) {
                    port.put(next, offset + bytes, new byte[bytes], 0, bytes);
                    port.getNbi(next, offset, local, 0, bytes);
                    port.quiet();
                    port.put(next, offset + bytes, local, 0, bytes);
                    port.quiet();
                    MemorySegment copy = MemorySegment.ofArray(new byte[bytes]);
                    port.get(next, offset + bytes, copy, 0, bytes);
                    assertThat(copy.mismatch(original))
                            .as("%s", local.getClass())
                            .isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void everyAtomicReturnsTheOldValueAndLeavesTheNewOne() {
        onRing((spml, port, next, _) -> {
            for (int width : new int[] {4, 8}) {
                long word = allocate(spml, 64) + 8;
                assertThat(port.fetch(next, word, width, AtomicOp.SET, -4, 0)).isZero();
                assertThat(port.fetch(next, word, width, AtomicOp.ADD, 16, 0)).isEqualTo(-4);
                assertThat(port.fetch(next, word, width, AtomicOp.AND, 6, 0)).isEqualTo(12);
                assertThat(port.fetch(next, word, width, AtomicOp.OR, 5, 0)).isEqualTo(4);
                assertThat(port.fetch(next, word, width, AtomicOp.XOR, 3, 0)).isEqualTo(5);
                assertThat(port.fetch(next, word, width, AtomicOp.COMPARE_SWAP, 9, 7))
                        .isEqualTo(6);
                assertThat(port.fetch(next, word, width, AtomicOp.COMPARE_SWAP, 9, 6))
                        .isEqualTo(6);
                assertThat(port.fetch(next, word, width, AtomicOp.FETCH, 0, 0)).isEqualTo(9);

                port.update(next, word, width, AtomicOp.SET, realBits(1.5f, width));
                port.fence();
                port.update(next, word, width, AtomicOp.FLOAT_ADD, realBits(-4, width));
                port.quiet(next);
                assertThat(port.load(next, word, width)).isEqualTo(realBits(-2.5f, width));
                assertThat(port.load(next, word + width, width)).isZero();
            }
        });
    }

    private static long realBits(float value, int width) {
        return width == 4 ? Float.floatToRawIntBits(value) : Double.doubleToRawLongBits(value);
    }

    @Test
    void scatteredElementsAreReadAndUpdatedInBatches() {
        onRing((spml, port, next, previous) -> {
            int cells = 1009;
            long longs = SpmlJob.allocate(spml, 8L * cells);
            long[] indices = new Random(7).longs(70_001, 0, cells).toArray();
            long[] sums = new long[cells];
            for (int i = 1; i < indices.length; i++) {
                sums[(int) indices[i]] += indices[i - 1];
            }
            port.updateIndexed(next, longs, 8, AtomicOp.ADD, indices, 1, indices.length - 1, indices, 0);
            port.fence(next);
            long[] wide = new long[indices.length];
            short[] narrow = new short[indices.length + 1];
            port.getIndexedNbi(next, longs, 8, indices, 0, indices.length, wide, 0);
            port.getIndexedNbi(next, longs, 2, indices, 0, indices.length, narrow, 2);
            port.quiet();
            MemorySegment expected = MemorySegment.ofArray(sums);
            for (int i = 0; i < indices.length; i++) {
                assertThat(wide[i]).isEqualTo(sums[(int) indices[i]]);
                assertThat(narrow[i + 1]).isEqualTo(expected.getAtIndex(ValueLayout.JAVA_SHORT, indices[i]));
            }
        });
    }

    /** The source is overwritten as soon as the put returns, and the lengths leave a part of a word. */
    @Test
    void largeTransfersBetweenHeapsArriveWhole() {
        onRing((spml, port, next, _) -> {
            int bytes = (9 << 20) + 5;
            long source = SpmlJob.allocate(spml, bytes);
            long target = SpmlJob.allocate(spml, bytes);
            byte[] data = new byte[bytes];
            new Random(next).nextBytes(data);
            MemorySegment own = heap(spml).asSlice(source, bytes);
            for (Port way : List.of(port, spml.open(TrafficClass.INTERNAL))) {
                data[bytes / 2]++;
                own.copyFrom(MemorySegment.ofArray(data));
                way.put(next, target, heap(spml), source, bytes);
                own.fill((byte) 0);
                way.quiet();
                way.get(next, target, heap(spml), source, bytes);
                assertThat(own.mismatch(MemorySegment.ofArray(data))).isEqualTo(-1);
            }
        });
    }

    @Test
    void thousandsOfNonBlockingRequestsCompleteAtQuiet() {
        onRing((spml, port, next, _) -> {
            int count = 5000;
            long counter = allocate(spml, 8);
            long table = allocate(spml, 8L * count);
            long[] tickets = new long[count];
            for (int i = 0; i < count; i++) {
                port.fetchNbi(next, counter, 8, AtomicOp.ADD, 1, 0, tickets, 8L * i);
                port.store(next, table + 8L * i, 8, i);
            }
            port.quiet();
            long[] read = new long[count];
            for (int i = 0; i < count; i++) {
                port.getNbi(next, table + 8L * i, read, 8L * i, 8);
            }
            port.quiet();
            Arrays.sort(tickets);
            assertThat(tickets).isEqualTo(LongStream.range(0, count).toArray()).isEqualTo(read);
        });
    }

    @Test
    void aPutArrivesThoughNeitherSideCallsAgain() {
        onRing((spml, port, next, _) -> {
            long flag = allocate(spml, 8);
            for (int round = 1; round <= 20; round++) {
                port.fence();
                port.store(next, flag, 8, round);
                while (WordAccess.load(heap(spml), flag, 8) < round) {
                    Thread.sleep(1);
                }
            }
            assertThat(WordAccess.load(heap(spml), flag, 8)).isEqualTo(20);
        });
    }

    @Test
    void aFlagAfterAFenceOrASignalNeverOvertakesItsData() {
        onRing((spml, port, next, previous) -> {
            long[] data = new long[700];
            long block = allocate(spml, 8L * data.length);
            long flag = allocate(spml, 8);
            long ack = allocate(spml, 8);
            for (int round = 1; round <= 300; round++) {
                Arrays.fill(data, round);
                switch (round % 4) {
                    case 0 -> port.putSignal(next, block, data, 0, 8L * data.length, flag, AtomicOp.ADD, 1);
                    case 1 -> port.putSignalNbi(next, block, data, 0, 8L * data.length, flag, AtomicOp.ADD, 1);
                    case 2 -> {
                        port.put(next, block, data, 0, 8L * data.length);
                        port.fence();
                        port.store(next, flag, 8, round);
                    }
                    default -> {
                        port.putNbi(next, block, data, 0, 8L * data.length);
                        port.fence(next);
                        port.store(next, flag, 8, round);
                    }
                }
                awaitAtLeast(spml, flag, round);
                assertThat(Arrays.mismatch(
                                heap(spml).asSlice(block, 8L * data.length).toArray(JAVA_LONG), data))
                        .isEqualTo(-1);
                port.store(previous, ack, 8, round);
                awaitAtLeast(spml, ack, round);
                if (round % 2 == 1) {
                    port.quiet();
                }
            }
        });
    }

    @Test
    void theSourceOfANonBlockingPutIsFreeAfterAQuiet() {
        onRing((spml, port, next, _) -> {
            try (Arena confined = Arena.ofConfined()) {
                for (int bytes : new int[] {8, 5003, 1_200_001}) {
                    long target = allocate(spml, bytes);
                    MemorySegment data = MemorySegment.ofArray(noise(bytes, next));
                    for (MemorySegment source : List.of(
                            MemorySegment.ofArray(new byte[bytes]),
                            confined.allocate(bytes),
                            heap(spml).asSlice(allocate(spml, bytes), bytes))) {
                        data.set(JAVA_BYTE, 0, (byte) (data.get(JAVA_BYTE, 0) + 1));
                        port.putNbi(next, target, source.copyFrom(data), 0, bytes);
                        port.quiet();
                        port.get(next, target, source.fill((byte) 0), 0, bytes);
                        assertThat(source.mismatch(data)).isEqualTo(-1);
                    }
                }
            }
        });
    }

    @Test
    void oneGetCanCompleteTheEarlierOnes() {
        onRing((spml, port, next, _) -> {
            long[] sent = LongStream.rangeClosed(1, 20_000).toArray();
            long table = allocate(spml, 8L * sent.length);
            port.put(next, table, sent, 0, 8L * sent.length);
            port.fence(next);
            long[] read = new long[sent.length];
            long last = 8L * (sent.length - 1);
            port.getNbi(next, table, read, 0, last);
            port.getAndCompleteEarlierGets(next, table + last, read, last, 8);
            assertThat(Arrays.mismatch(read, sent)).isEqualTo(-1);
        });
    }

    @Test
    void largeTransfersInAllDirectionsAtOnceDoNotDeadlock() {
        onRing((spml, port, next, previous) -> {
            int bytes = 24 << 20;
            long source = allocate(spml, bytes);
            long dest = allocate(spml, 3L * bytes);
            heap(spml).asSlice(source, bytes).fill((byte) (spml.environment().rank() + 1));
            meet(spml);
            port.getNbi(next, source, heap(spml), dest, bytes);
            port.put(next, dest + bytes, heap(spml), source, bytes);
            port.put(previous, dest + 2L * bytes, heap(spml), source, bytes);
            port.quiet();
            meet(spml);
            assertThat(LongStream.of(1, 2, 3).map(part -> heap(spml).get(JAVA_BYTE, dest + part * bytes - 1)))
                    .containsExactly(next + 1L, previous + 1L, next + 1L);
        });
    }

    @Test
    void threadsOnSharedAndOwnPortsLoseNoUpdate() {
        onRing((spml, port, _, _) -> {
            int threads = 6;
            int rounds = 200;
            long counter = allocate(spml, 8);
            List<Callable<Void>> tasks = new ArrayList<>();
            for (int t = 0; t < threads; t++) {
                Port own = t % 2 == 0 ? port : spml.open(TrafficClass.CONTEXT);
                tasks.add(() -> {
                    long last = -1;
                    for (int i = 0; i < rounds; i++) {
                        own.update(0, counter, 8, AtomicOp.ADD, 1);
                        long seen = own.fetch(0, counter, 8, AtomicOp.ADD, 1, 0);
                        assertThat(seen).isGreaterThan(last);
                        last = seen;
                    }
                    own.quiet();
                    return null;
                });
            }
            try (ExecutorService pool = spml.environment().rank() == 1
                    ? Executors.newVirtualThreadPerTaskExecutor()
                    : Executors.newCachedThreadPool()) {
                for (Future<Void> task : pool.invokeAll(tasks)) {
                    task.get();
                }
            }
            meet(spml);
            assertThat(port.load(0, counter, 8)).isEqualTo(2L * PES * threads * rounds);
        });
    }

    @Test
    void aQuietCompletesItsThreadsGetWhileOthersQuietToo() {
        onRing((spml, port, next, _) -> {
            long word = allocate(spml, 8);
            port.store(next, word, 8, 7);
            Callable<Void> task = () -> {
                for (int i = 0; i < 300; i++) {
                    long[] read = new long[1];
                    port.getNbi(next, word, read, 0, 8);
                    port.quiet();
                    assertThat(read).containsExactly(7);
                    port.quiet();
                }
                return null;
            };
            port.quiet();
            try (ExecutorService pool = Executors.newCachedThreadPool()) {
                for (Future<Void> result : pool.invokeAll(List.of(task, task, task))) {
                    result.get();
                }
            }
        });
    }

    @Test
    void aPendingInterruptClosesNothing() {
        onRing((spml, port, next, _) -> {
            long word = allocate(spml, 8);
            port.load(next, word, 8);
            Thread.currentThread().interrupt();
            port.store(next, word, 8, 5);
            port.flush(next);
            assertThat(Thread.interrupted()).isTrue();
            port.quiet();
            assertThat(port.load(next, word, 8)).isEqualTo(5);
        });
    }

    @Test
    void aPortUsesItsOwnNumbersAndRefusesOthers() {
        onRing((spml, _, next, previous) -> {
            long word = allocate(spml, 8);
            Port port = spml.open(TrafficClass.CONTEXT, new int[] {next});
            port.store(0, word, 8, spml.environment().rank());
            port.quiet();
            meet(spml);
            assertThat(WordAccess.load(heap(spml), word, 8)).isEqualTo(previous);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> port.load(1, word, 8))
                    .withMessageContaining("pe 1");
            port.close("gone");
            assertThat(port.direct(0)).isNull();
            assertThatIllegalStateException()
                    .isThrownBy(() -> port.load(0, word, 8))
                    .withMessage("gone");
        });
    }
}
