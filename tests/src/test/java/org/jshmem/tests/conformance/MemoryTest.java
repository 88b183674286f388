package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jshmem.Context;
import org.jshmem.HeapExhaustedException;
import org.jshmem.Locality;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.SymmetricByteArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;

class MemoryTest {
    @Everywhere
    void arraysStartZeroedEvenWhereAPutWasInFlight(Shmem shmem) {
        try (Context context = shmem.createContext()) {
            for (int length = 1; length < 20_000; length *= 5) {
                SymmetricByteArray array = shmem.mallocByte(length);
                assertThat(array.localSegment().toArray(JAVA_BYTE)).isEqualTo(new byte[length]);
                array.localSegment().fill((byte) -1);
                shmem.syncAll();
                array.with(context).put(0, (byte) 1, next(shmem));
                array.free();
            }
        }
    }

    @Everywhere
    void reallocKeepsWhatFitsAndZeroesTheRest(Shmem shmem) {
        List<Typed> arrays = TestedType.ALL.stream()
                .map(type -> type.malloc(shmem, 0).derive("realloc", 2))
                .toList();
        for (Typed array : arrays) {
            array.call("put", 1, shmem.myPe() + 1, next(shmem));
            Typed grown = array.derive("realloc", 100);
            assertThat(grown.local())
                    .startsWith(0, previous(shmem) + 1)
                    .hasSize(100)
                    .containsOnly(0, previous(shmem) + 1);
            assertThatIllegalStateException().isThrownBy(array::local).withMessageContaining("freed");
            Typed shrunk = grown.set(5).derive("realloc", 1);
            assertThat(shrunk.local()).containsExactly(5);
            Typed empty = shrunk.derive("realloc", 0);
            assertThat(empty.number("length")).isZero();
            empty.call("free");
        }
    }

    @Everywhere
    void segmentsReachExactlyThePesThatShareMemory(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(3);
        array.setLocal(1, 100 + shmem.myPe());
        shmem.syncAll();
        int sharers = 0;
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            long expected = 100L + pe;
            Optional<MemorySegment> segment = array.slice(1, 1).segment(pe);
            segment.ifPresent(memory -> assertThat(memory.toArray(JAVA_LONG)).containsExactly(expected));
            assertThat(segment.isPresent())
                    .isEqualTo(shmem.sharesMemoryWith(pe))
                    .isEqualTo(shmem.transport(pe).matches("self|shm"))
                    .isEqualTo(shmem.world().translatePe(pe, shmem.shared()) >= 0);
            assertThat(shmem.locality(pe).shares(Locality.Level.HOST)).isTrue();
            sharers += segment.isPresent() ? 1 : 0;
        }
        assertThat(shmem.transport(shmem.myPe())).isEqualTo("self");
        assertThat(shmem.shared().nPes()).isEqualTo(sharers);

        MemorySegment own = array.segment(shmem.myPe()).orElseThrow();
        array.free();
        assertThatIllegalStateException().isThrownBy(() -> own.get(JAVA_LONG, 0));
    }

    @ShmemTest(pes = 2)
    void slicesAreWindowsOnTheirArray(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            Typed array = type.malloc(shmem, 6);
            try (Context context = shmem.createContext()) {
                Typed slice =
                        array.derive("slice", 1, 4).derive("with", context).derive("slice", 2, 2);
                slice.call("put", 0, type.array(1, 2), next(shmem));
                assertThat(((MemorySegment) slice.call("localSegment")).byteSize())
                        .isEqualTo(2L * type.bytes);
                assertThat((Optional<?>) slice.call("segment", shmem.myPe())).isPresent();
                assertThat(slice.call("toString")).asString().contains(type.primitive + "[6]");
                assertThatThrownBy(() -> slice.call("get", 2, 0)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatIllegalStateException()
                        .isThrownBy(() -> slice.call("free"))
                        .withMessageContaining("slice");
                assertThatIllegalStateException().isThrownBy(() -> slice.call("realloc", 9));
            }
            shmem.syncAll();
            assertThat(array.local()).containsExactly(0, 0, 0, 1, 2, 0);
        }
    }

    @ShmemTest(pes = 2)
    void everyAlignmentIsKept(Shmem shmem) {
        for (long alignment = 1; alignment <= 1 << 23; alignment *= 2) {
            SymmetricArray array =
                    switch (Long.numberOfTrailingZeros(alignment) % 6) {
                        case 0 -> shmem.mallocByte(3, alignment);
                        case 1 -> shmem.mallocShort(3, alignment);
                        case 2 -> shmem.mallocInt(3, alignment);
                        case 3 -> shmem.mallocLong(3, alignment).realloc(9);
                        case 4 -> shmem.mallocFloat(3, alignment);
                        default -> shmem.mallocDouble(3, alignment);
                    };
            assertThat(array.localSegment().address() % Math.max(64, alignment)).isZero();
        }
    }

    @ShmemTest(pes = 3, settings = "shmem_symmetric_size=.5m")
    void aFullHeapFailsOnAllPesAndChangesNothing(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(1);
        array.setLocal(0, 5);
        assertThatThrownBy(() -> shmem.mallocByte(1 << 20))
                .isInstanceOf(HeapExhaustedException.class)
                .hasMessageContainingAll("1.0 MiB", "512", "SHMEM_SYMMETRIC_SIZE");
        assertThatThrownBy(() -> shmem.mallocDouble(Long.MAX_VALUE)).isInstanceOf(HeapExhaustedException.class);
        assertThatThrownBy(() -> shmem.mallocInt((1L << 62) + 1)).isInstanceOf(HeapExhaustedException.class);
        assertThatThrownBy(() -> array.realloc(1 << 20)).isInstanceOf(HeapExhaustedException.class);
        assertThat(array.realloc(50_000).get(0, next(shmem))).isEqualTo(5);
    }

    @Test
    void theHeapsSizeIsReadAsTheSpecificationSays() {
        Shmem.builder()
                .set("shmem_symmetric_size", "1.5G")
                .run(shmem ->
                        assertThatThrownBy(() -> shmem.mallocByte(2L << 30)).hasMessageContaining("1.5 GiB"));
        Shmem.builder().set("shmem_symmetric_size", "20kk").run(shmem -> {
            assertThat(shmem.mallocByte(20_480).length()).isEqualTo(20_480);
            assertThatThrownBy(() -> shmem.mallocByte(1 << 20)).isInstanceOf(HeapExhaustedException.class);
        });
        assertThatThrownBy(() -> Shmem.builder().set("shmem_symmetric_size", "abc"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("shmem_symmetric_size", "abc");
    }
}
