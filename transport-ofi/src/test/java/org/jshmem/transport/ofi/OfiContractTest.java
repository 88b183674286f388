package org.jshmem.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.spml.SpmlJob.allocate;
import static org.jshmem.spml.SpmlJob.meet;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.jshmem.memheap.PeHeap;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.TransportContract;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract on libfabric's tcp provider, with offsets as addresses. The PEs share a host, so it stays on loopback. */
@Tag("slow")
class OfiContractTest extends TransportContract {
    private static final int MIB = 1 << 20;

    @BeforeAll
    static void needsTheLibrary() {
        InstalledLibfabric.assume();
    }

    @Override
    protected String transport() {
        return "ofi";
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of("spml", "ofi", "spml_ofi_provider", "tcp");
    }

    /** A peer that kept the key of a closed region would fail here, or write to pages that are gone. */
    @Test
    void aHeapThatGrowsIsFreedAndGrowsAgainIsReachedEachTime() {
        onRing((spml, port, next, previous) -> {
            PeHeap heap = spml.environment().heap();
            allocate(spml, 100);
            for (int mebibytes : new int[] {20, 1, 17, 3}) {
                long block = allocate(spml, (long) mebibytes * MIB);
                long[] data = new long[mebibytes * MIB / 8];
                Arrays.fill(data, mebibytes * 10 + spml.environment().rank());
                port.put(next, block, data, 0, 8L * data.length);
                port.quiet();
                meet(spml);
                assertThat(heap(spml).get(JAVA_LONG, block)).isEqualTo(mebibytes * 10 + previous);
                assertThat(heap(spml).get(JAVA_LONG, block + 8L * data.length - 8))
                        .isEqualTo(mebibytes * 10 + previous);
                heap.symmetric().free(block);
                assertThat(heap.isCommitted(block + 8 * MIB, 8)).isFalse();
            }
        });
    }

    @Test
    void aBlockStaysWithinReachWhenTheRestOfItsRegionIsFreed() {
        onRing((spml, port, next, _) -> {
            PeHeap heap = spml.environment().heap();
            long large = allocate(spml, 82L * MIB);
            long last = allocate(spml, 8);
            heap.symmetric().free(large);
            long kept = allocate(spml, MIB);
            heap(spml).set(JAVA_BYTE, kept + MIB - 1, (byte) 7);
            meet(spml);
            byte[] read = new byte[MIB];
            port.get(next, kept, read, 0, MIB);
            heap.symmetric().free(last);
            meet(spml);
            assertThat(heap.isCommitted(large + 64 * MIB, 8)).isFalse();
            read[MIB - 1] = 0;
            port.get(next, kept, read, 0, MIB);
            assertThat(read[MIB - 1]).isEqualTo((byte) 7);
        });
    }

    /** A program can do this from two threads. The provider must not meet the heap's file while that is cut short. */
    @Test
    void freeingTheLocalSideOfTransfersUnderWayCrashesNothing() {
        onRing((spml, port, next, _) -> {
            int bytes = 20 * MIB;
            long kept = allocate(spml, bytes);
            for (int round = 0; round < 10; round++) {
                long freed = allocate(spml, bytes);
                if (round % 2 == 0) {
                    port.getNbi(next, kept, heap(spml), freed, bytes);
                } else {
                    port.putNbi(next, kept, heap(spml), freed, bytes);
                }
                spml.environment().heap().symmetric().free(freed);
                port.quiet();
                assertThatIllegalStateException()
                        .isThrownBy(() -> port.get(next, kept, heap(spml), freed, bytes))
                        .withMessageContaining("has been freed");
            }
        });
    }

    @Test
    void theLibraryIsNeverGivenARegistrationThatWasClosed() {
        Fabric fabric = InstalledLibfabric.openOnLoopback();
        try {
            long self = fabric.addPeer(fabric.name());
            long buffer = fabric.allocate(64).address();
            long context = fabric.allocate(64).address();
            Fabric.Registration closed = fabric.register(buffer, 64, true);
            fabric.deregister(closed);
            assertThat(new long[] {
                        fabric.postRead(self, 0, 0, buffer, 8, closed, context),
                        fabric.postDoubleRead(self, 0, 0, buffer, 8, closed, context),
                        fabric.postWrite(self, 0, 0, buffer, 8, closed, context)
                    })
                    .containsOnly(Fabric.DEREGISTERED);
        } finally {
            fabric.close();
        }
    }

    @Test
    void aPutWhoseSourceFailsHalfWayLeavesNothingUnderWay() {
        onRing((spml, port, next, _) -> {
            long block = allocate(spml, 2 * MIB);
            for (byte round = 1; round <= 20; round++) {
                MemorySegment tooShort = MemorySegment.ofArray(new byte[MIB]).fill(round);
                assertThatThrownBy(() -> port.put(next, block, tooShort, 0, 2 * MIB))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                port.quiet();
                meet(spml);
                assertThat(heap(spml).get(JAVA_BYTE, block + MIB - 1)).isEqualTo(round);
                meet(spml);
            }
        });
    }

    /** Each small allocation is registered by itself, and the two sides' regions end at different places. */
    @Test
    void aTransferCrossesManyRegionsAtBothEnds() {
        onRing((spml, port, next, _) -> {
            int bytes = 700_000;
            long first = allocate(spml, 50_000);
            for (int i = 0; i < 50; i++) {
                allocate(spml, 50_000);
            }
            byte[] data = new byte[bytes];
            new Random(next).nextBytes(data);
            heap(spml).asSlice(first + 3, bytes).copyFrom(MemorySegment.ofArray(data));
            port.putNbi(next, first + 800_001, heap(spml), first + 3, bytes);
            port.fence(next);
            port.get(next, first + 800_001, heap(spml), first + 1_600_005, bytes);
            assertThat(heap(spml).asSlice(first + 1_600_005, bytes).mismatch(MemorySegment.ofArray(data)))
                    .isEqualTo(-1);
            long[] words = new long[bytes / 8];
            port.get(next, first + 800_001, words, 0, bytes);
            assertThat(MemorySegment.ofArray(words).mismatch(MemorySegment.ofArray(data)))
                    .isEqualTo(-1);
        });
    }

    @Test
    void aFenceOrdersFramesAndWritesBothWays() {
        onRing((spml, port, next, _) -> {
            long[] data = new long[OfiEndpoint.MIN_WRITE_BYTES];
            long block = allocate(spml, 8L * data.length);
            long lastWord = block + 8L * data.length - 8;
            long[] read = new long[1];
            for (int round = 1; round <= 50; round++) {
                Arrays.fill(data, round);
                port.store(next, block, 8, -1);
                port.fence();
                port.putNbi(next, block, data, 0, 8L * data.length);
                port.fence();
                port.update(next, lastWord, 8, AtomicOp.ADD, 1000);
                port.fence();
                port.get(next, lastWord, read, 0, 8);
                port.quiet();
                assertThat(read[0]).isEqualTo(round + 1000);
                assertThat(port.load(next, block, 8)).isEqualTo(round);
            }
        });
    }

    @Test
    void aClosedLocalSideThrowsAndLeavesTheTransportUsable() {
        onRing((spml, port, next, _) -> {
            long block = allocate(spml, MIB);
            Arena arena = Arena.ofShared();
            MemorySegment closed = arena.allocate(MIB);
            arena.close();
            for (int i = 0; i < 20; i++) {
                assertThatIllegalStateException().isThrownBy(() -> port.put(next, block, closed, 0, MIB));
            }
            port.getNbi(next, block, closed, 0, MIB);
            assertThatIllegalStateException().isThrownBy(port::quiet).withMessageContaining("dest was closed");
            assertThatIllegalStateException().isThrownBy(() -> port.get(next, block, closed, 0, 8));
            port.get(next, block, new byte[MIB], 0, MIB);
        });
    }

    @Test
    void aTransferOutsideTheHeapEndsTheJobAndNamesItsSender() {
        assertThatThrownBy(() -> SpmlJob.run(2, settings(), spml -> {
                    long block = allocate(spml, 8);
                    if (spml.environment().rank() == 0) {
                        spml.open(TrafficClass.DEFAULT).put(1, block, new byte[MIB], 0, MIB);
                    }
                }))
                .hasMessageContainingAll("PE 0", "outside the allocated heap");
    }

    @Test
    void aPeerThatGoesAwayEndsTheWaitForIt() {
        Map<String, String> impatient = new HashMap<>(settings());
        impatient.put("spml_tcp_connect_timeout", "2s");
        assertThatThrownBy(() -> SpmlJob.run(2, impatient, spml -> {
                    long word = allocate(spml, 8);
                    Port port = spml.open(TrafficClass.DEFAULT);
                    port.get(1 - spml.environment().rank(), word, new long[1], 0, 8);
                    meet(spml);
                    if (spml.environment().rank() == 1) {
                        spml.close();
                        // A thread that outlives its PE gets an exception, and does not reach the closed library.
                        assertThatIllegalStateException().isThrownBy(() -> port.get(0, word, new long[1], 0, 8));
                    } else {
                        while (true) {
                            port.get(1, word, new long[1], 0, 8);
                        }
                    }
                }))
                .hasMessageContainingAll("PE 1", "over tcp");
    }
}
