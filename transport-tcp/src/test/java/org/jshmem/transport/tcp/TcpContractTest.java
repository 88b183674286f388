package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.Port;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.TransportContract;
import org.jshmem.spml.WordAccess;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpContractTest extends TransportContract {
    @Override
    protected String transport() {
        return "tcp";
    }

    @RepeatedTest(5)
    void allPesMayCallEachOtherAtOnce() {
        SpmlJob.run(7, Map.of("spml", "tcp"), spml -> {
            Port port = spml.open(TrafficClass.DEFAULT);
            long counter = SpmlJob.allocate(spml, 8);
            for (int pe = 0; pe < 7; pe++) {
                port.update(pe, counter, 8, AtomicOp.ADD, 1);
            }
            port.quiet();
            SpmlJob.meet(spml);
            assertThat(WordAccess.load(heap(spml), counter, 8)).isEqualTo(7);
        });
    }

    @Test
    void contextsBeyondTheLimitShareConnections() {
        SpmlJob.run(3, Map.of("spml", "tcp", "spml_tcp_max_contexts", "2", "spml_tcp_buffer_size", "4k"), spml -> {
            long counter = SpmlJob.allocate(spml, 8);
            List<Port> ports = Stream.generate(() -> spml.open(TrafficClass.CONTEXT))
                    .limit(5)
                    .toList();
            for (int i = 0; i < 1000; i++) {
                ports.forEach(port -> port.update(1, counter, 8, AtomicOp.ADD, 1));
            }
            ports.forEach(Port::quiet);
            SpmlJob.meet(spml);
            assertThat(ports.getFirst().load(1, counter, 8)).isEqualTo(15_000);
        });
    }

    @Test
    void connectionsGoOnWithTheirOwnBuffersWhenThePoolHasNone() {
        SpmlJob.run(3, Map.of("spml", "tcp", "spml_tcp_pool_size", "0"), spml -> {
            int next = (spml.environment().rank() + 1) % 3;
            long[] data = new Random(next).longs(100_003).toArray();
            long block = SpmlJob.allocate(spml, 8L * data.length);
            Port port = spml.open(TrafficClass.DEFAULT);
            port.put(next, block, data, 0, 8L * data.length);
            long[] back = new long[data.length];
            port.getIndexedNbi(next, block, 8, LongStream.range(0, data.length).toArray(), 0, data.length, back, 0);
            port.quiet();
            assertThat(back).isEqualTo(data);
        });
    }

    /** They are more than a socket takes at once, and the source changes as soon as the put returns. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void largeArraysOfEveryTypeGoFromAnyOffset(boolean nativeCalls) {
        assertThat(NativeSocketIo.isAllowed()).isEqualTo(OS.LINUX.isCurrentOs());
        int bytes = 9 << 20;
        SpmlJob.run(3, Map.of("spml", "tcp", "spml_tcp_native_calls", "" + nativeCalls), spml -> {
            int next = (spml.environment().rank() + 1) % 3;
            long block = SpmlJob.allocate(spml, bytes);
            Port port = spml.open(TrafficClass.DEFAULT);
            Random random = new Random(next);
            byte[] data = new byte[bytes];
            byte[] back = new byte[bytes];
            Map<Class<?>, Integer> widths =
                    Map.of(byte.class, 1, short.class, 2, int.class, 4, float.class, 4, long.class, 8, double.class, 8);
            widths.forEach((type, width) -> {
                Object array = Array.newInstance(type, bytes / width);
                random.nextBytes(data);
                LocalBuffers.write(MemorySegment.ofArray(data), 0, array, 0, bytes);
                int from = 3 * width;
                int length = bytes - 10 * width;
                port.put(next, block, array, from, length);
                LocalBuffers.write(MemorySegment.ofArray(back), 0, array, 0, bytes);
                port.get(next, block, back, 0, length);
                assertThat(Arrays.mismatch(back, 0, length, data, from, from + length))
                        .as("%s", type)
                        .isEqualTo(-1);
            });
        });
    }

    @Tag("slow")
    @Test
    void closedContextsGiveTheirSocketsBackAndOthersWorkOn() {
        SpmlJob.run(3, Map.of("spml", "tcp"), spml -> {
            long counter = SpmlJob.allocate(spml, 8);
            int next = (spml.environment().rank() + 1) % 3;
            int before = sockets();
            for (int round = 1; round <= 2; round++) {
                SpmlJob.meet(spml);
                List<Port> ports = Stream.generate(() -> spml.open(TrafficClass.CONTEXT))
                        .limit(7)
                        .toList();
                ports.forEach(port -> port.fetch(next, counter, 8, AtomicOp.ADD, 1, 0));
                SpmlJob.meet(spml);
                assertThat(sockets()).isEqualTo(before + 3 * 7 * 2);
                assertThat(WordAccess.load(heap(spml), counter, 8)).isEqualTo(7L * round);
                SpmlJob.meet(spml);
                ports.forEach(port -> port.close("closed"));
                while (sockets() > before) {
                    Thread.sleep(20);
                }
            }
        });
    }

    private static int sockets() {
        int sockets = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                sockets +=
                        Files.readSymbolicLink(descriptor.toPath()).toString().startsWith("socket:") ? 1 : 0;
            } catch (IOException _) {
                // It was the listing's own.
            }
        }
        return sockets;
    }

    /** They are more than a window, and half of them have their interrupt set. */
    @Test
    void thousandsOfVirtualThreadsGetTheirOwnAnswers() {
        onRing((spml, port, next, _) -> {
            long counter = SpmlJob.allocate(spml, 8);
            Set<Long> tickets = ConcurrentHashMap.newKeySet();
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 3000; i++) {
                    boolean interrupted = i % 2 == 0;
                    threads.execute(() -> {
                        if (interrupted) {
                            Thread.currentThread().interrupt();
                        }
                        long ticket = port.fetch(next, counter, 8, AtomicOp.ADD, 1, 0);
                        tickets.add(Thread.interrupted() == interrupted ? ticket : -1);
                    });
                }
            }
            assertThat(tickets).hasSize(3000).allMatch(ticket -> ticket >= 0 && ticket < 3000);
        });
    }

    @Test
    void theElementsOfALargePutAreNeverSeenTorn() {
        onRing((spml, port, next, _) -> {
            long[] data = new long[100_003];
            long block = SpmlJob.allocate(spml, 8L * data.length);
            for (int round = 0; round < 40; round++) {
                Arrays.fill(data, -(round % 2));
                port.put(next, block, data, 0, 8L * data.length);
                int torn = 0;
                for (int i = 0; i < data.length; i++) {
                    long word = WordAccess.load(heap(spml), block + 8L * i, 8);
                    torn += word == 0 || word == -1 ? 0 : 1;
                }
                assertThat(torn).isZero();
            }
            port.quiet();
        });
    }

    @Test
    void closingTheDestOfAPendingGetLeavesTheLinkUsable() {
        onRing((spml, port, next, _) -> {
            long block = SpmlJob.allocate(spml, 1 << 20);
            MemorySegment closed;
            try (Arena arena = Arena.ofShared()) {
                closed = arena.allocate(1 << 20);
            }
            port.getNbi(next, block, closed, 0, 1 << 20);
            assertThatThrownBy(port::quiet).hasMessageContaining("closed before its get had completed");
            assertThat(port.fetch(next, block, 8, AtomicOp.ADD, 1, 0)).isZero();
        });
    }

    @Test
    void aFrameOutsideTheCommittedHeapEndsTheJobAndNamesItsSender() {
        assertThatThrownBy(() -> SpmlJob.run(2, Map.of("spml", "tcp"), spml -> {
                    long block = SpmlJob.allocate(spml, 8);
                    if (spml.environment().rank() == 0) {
                        spml.open(TrafficClass.DEFAULT).load(1, block + (32 << 20), 8);
                    }
                }))
                .hasMessageContainingAll("PE 0", "faulty frame", "outside the allocated heap");
    }

    @Test
    void aPeerThatGoesAwayEndsTheWaitForIt() {
        assertThatThrownBy(() -> SpmlJob.run(2, Map.of("spml", "tcp"), spml -> {
                    long word = SpmlJob.allocate(spml, 8);
                    Port port = spml.open(TrafficClass.DEFAULT);
                    port.load(1, word, 8);
                    SpmlJob.meet(spml);
                    if (spml.environment().rank() == 1) {
                        spml.close();
                    } else {
                        awaitAtLeast(spml, word, 1);
                    }
                }))
                .hasMessageContainingAll("PE 1", "lost its connection to PE 0");
    }
}
