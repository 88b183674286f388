package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.TransportContract;
import org.jshmem.spml.WordAccess;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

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
