package org.jshmem.tests.buffers;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.nio.BufferOverflowException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.Bytes;
import org.agrona.concurrent.AtomicBuffer;
import org.jshmem.Context;
import org.jshmem.HeapExhaustedException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricByteArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.buffers.Buffers;

/** Uses both kinds of view on PEs of which 0 and 1 share memory and 2 does not. It needs JVM flags. */
public final class ViewsProgram {
    private ViewsProgram() {}

    public static void main(String[] args) {
        Shmem shmem = Shmem.init();
        shareTheArraysMemory(shmem);
        carryRecords(shmem);
        reachPeersThatShareMemory(shmem);
        stayInBounds(shmem);
        overlapTheirArray(shmem);
        keepAFreedPlaceOnlyWhileTheyAreHeld(shmem);

        SymmetricLongArray freed = shmem.mallocLong(3 << 20);
        AtomicBuffer agrona = Buffers.agrona(freed);
        Bytes<?> chronicle = Buffers.chronicle(freed);
        freed.free();
        assertThatIllegalStateException().isThrownBy(() -> Buffers.agrona(freed));
        SymmetricLongArray next = shmem.mallocLong(3 << 20);
        agrona.putLong(0, 7);
        assertThat(next.getLocal(0)).isZero();
        shmem.finish();
        System.gc();
        agrona.putLong(20 << 20, 8);
        assertThat(chronicle.readLong(0) + chronicle.readLong(20 << 20)).isEqualTo(15);
        chronicle.releaseLast();
        assertThat(agrona.getLong(0)).isEqualTo(7);
        System.out.println("ok");
    }

    /** The symmetric heap has 64 MiB, and so has the memory for teams. */
    private static void keepAFreedPlaceOnlyWhileTheyAreHeld(Shmem shmem) {
        SymmetricByteArray large = shmem.mallocByte(40 << 20);
        @SuppressWarnings("ModifiedButNotUsed") // The list only keeps the views reachable.
        List<AtomicBuffer> held = new ArrayList<>();
        if (shmem.myPe() == 0) {
            held.add(Buffers.agrona(large, 1));
        }
        large.free();
        assertThatThrownBy(() -> shmem.mallocByte(40 << 20))
                .isInstanceOf(HeapExhaustedException.class)
                .hasMessageContaining("40 MiB, since the program holds buffer views");
        held.clear();
        for (int round = 0; round < 8; round++) {
            Team team = shmem.world().split(0, 0);
            SymmetricByteArray array = shmem.mallocByte(20 << 20);
            assertThat(array.getLocal(0)).isZero();
            Buffers.agrona(array).putByte(0, (byte) 1);
            Buffers.chronicle(array).writeByte((byte) 1);
            Buffers.agrona(team.mallocByte(20 << 20)).putByte(0, (byte) 1);
            array.free();
            team.destroy();
        }
        shmem.mallocByte(60 << 20).free();
    }

    private static void shareTheArraysMemory(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(8);
        AtomicBuffer view = Buffers.agrona(array.slice(2, 3));
        view.verifyAlignment();
        assertThat(view.capacity()).isEqualTo(24);
        array.atomicAdd(3, 5, (shmem.myPe() + 1) % 3);
        view.getAndAddLong(8, 2);
        shmem.barrierAll();
        assertThat(array.getLocal(3)).isEqualTo(7);
        assertThat(Buffers.chronicle(array).readLong(24)).isEqualTo(7);

        Team reversed = shmem.world().splitStrided(2, -1, 3).orElseThrow();
        try (Context context = reversed.createContext()) {
            Buffers.agrona(array.with(context)).putLong(0, 10 + shmem.myPe());
            assertThat(array.getLocal(0)).isEqualTo(10 + shmem.myPe());
        }
    }

    private static void carryRecords(Shmem shmem) {
        SymmetricByteArray outbox = shmem.mallocByte(100);
        SymmetricByteArray inbox = shmem.mallocByte(100);
        Bytes<?> out =
                Buffers.chronicle(outbox).writeUtf8("grüße " + shmem.myPe()).writeStopBit(400);
        inbox.put(0, outbox, 0, out.writePosition(), (shmem.myPe() + 1) % 3);
        shmem.barrierAll();
        Bytes<?> in = Buffers.chronicle(inbox).readPositionRemaining(0, out.writePosition());
        assertThat(in.readUtf8()).isEqualTo("grüße " + (shmem.myPe() + 2) % 3);
        assertThat(in.readStopBit()).isEqualTo(400);
    }

    private static void reachPeersThatShareMemory(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(2);
        if (shmem.myPe() == 0) {
            Buffers.agrona(array, 1).putLongVolatile(0, 1);
            Buffers.chronicle(array, 1).writeVolatileLong(8, 2);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Buffers.agrona(array, 2))
                    .withMessageContainingAll("pe 2", "tcp");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Buffers.chronicle(array, 3))
                    .withMessageContaining("3");
        }
        shmem.barrierAll();
        assertThat(array.getLocal(0) + array.getLocal(1)).isEqualTo(shmem.myPe() == 1 ? 3 : 0);
    }

    private static void overlapTheirArray(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(1000);
        MemorySegment view = MemorySegment.ofBuffer(Buffers.agrona(array).byteBuffer());
        for (int from = 0; from <= 1; from++) {
            long[] expected = LongStream.range(0, 1000).toArray();
            array.setLocal(0, expected, 0, 1000);
            array.put(1 - from, view.asSlice(8L * from, 8 * 999), shmem.myPe());
            System.arraycopy(expected, from, expected, 1 - from, 999);
            assertThat(view.toArray(JAVA_LONG)).isEqualTo(expected);
        }
        assertThatThrownBy(() -> Buffers.agrona(null)).hasMessage("array is null");
    }

    private static void stayInBounds(Shmem shmem) {
        SymmetricByteArray array = shmem.mallocByte(64);
        SymmetricByteArray front = array.slice(0, 20);
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> Buffers.agrona(front).putLong(16, -1));
        assertThatThrownBy(() -> Buffers.chronicle(front).writeLong(16, -1))
                .isInstanceOf(BufferOverflowException.class);
        assertThatThrownBy(() -> Buffers.chronicle(front).writeUtf8("x".repeat(30)))
                .isInstanceOf(BufferOverflowException.class);
        assertThat(array.getLocal(20)).isZero();
        SymmetricByteArray empty = shmem.mallocByte(0);
        assertThat(Buffers.agrona(empty).capacity()).isZero();
        assertThat(Buffers.chronicle(empty).writeRemaining()).isZero();
    }
}
