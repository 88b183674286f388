package org.jshmem.frames;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Random;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.PeHeap;
import org.jshmem.memheap.SharedHeapMappings;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;
import org.jshmem.spml.AtomicOp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReceiverTest {
    private static final int COMMITTED = 64 << 10;

    private final PeHeap heap = PeHeap.create(Settings.of(Map.of()), 1 << 20, 1, new SharedHeapMappings());
    private final BufferPool pool = new BufferPool(8192, 1 << 20);
    private final long base = heap.symmetric().allocate(COMMITTED, 64);

    @AfterEach
    void close() {
        heap.close();
    }

    private static ByteBuffer buffer() {
        return ByteBuffer.allocate(2048).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void feed(FrameReceiver receiver, ByteBuffer stream, int from, int count) throws IOException {
        ByteBuffer bytes = stream.slice(from, count);
        SocketIo socket = new SocketIo() {
            @Override
            public int read(SocketRange into) {
                int taken = Math.min(into.bytes(), bytes.remaining());
                into.buffer().put(bytes.slice(bytes.position(), taken));
                bytes.position(bytes.position() + taken);
                return taken;
            }

            @Override
            public int write(SocketRange from, boolean more) {
                throw new AssertionError("a receiver only reads");
            }
        };
        while (bytes.hasRemaining()) {
            receiver.receiveFrom(socket);
        }
    }

    /** Wherever a read ends, the payload is whole in the end and the frame after it is understood. */
    @ParameterizedTest
    @ValueSource(ints = {1, 13, 4093, 4099, 70_001, 300_000})
    void aPayloadThatGoesInPlaceMayComeInAnyPieces(int piece) throws IOException {
        int bytes = HeapWindows.MIN_BYTES + 8;
        long block = heap.symmetric().allocate(bytes + 8, 64);
        byte[] payload = new byte[bytes];
        new Random(piece).nextBytes(payload);
        ByteBuffer stream = ByteBuffer.allocate(bytes + 32).order(ByteOrder.LITTLE_ENDIAN);
        stream.putLong(FrameLayout.head(FrameLayout.PUT_IN_PLACE, block))
                .putLong(bytes)
                .put(payload);
        stream.putLong(FrameLayout.head(FrameLayout.STORE, block + bytes, 8, AtomicOp.FETCH))
                .putLong(42);
        FrameReceiver receiver = new FrameReceiver(
                heap, pool, new PendingRequests(() -> {}), new ReplyQueue(heap, () -> {}), new RegionDirectory() {});
        for (int done = 0; done < stream.position(); done += piece) {
            assertThat(heap.memory().get(JAVA_LONG, block + bytes)).isZero();
            feed(receiver, stream, done, Math.min(piece, stream.position() - done));
        }
        assertThat(heap.memory().asSlice(block, bytes).toArray(JAVA_BYTE)).isEqualTo(payload);
        assertThat(heap.memory().get(JAVA_LONG, block + bytes)).isEqualTo(42);
    }

    @Test
    void aStreamThatComesByteByByteIsStoredInWholeWords() throws IOException {
        ByteBuffer stream =
                buffer().putLong(FrameLayout.head(FrameLayout.PUT, base)).putLong(16);
        stream.putLong(-1).putLong(-1);
        stream.putLong(FrameLayout.head(FrameLayout.FETCH, base + 16, 8, AtomicOp.COMPARE_SWAP));
        stream.putLong(-1).putLong(0);
        ReplyQueue replies = new ReplyQueue(heap, () -> {});
        FrameReceiver receiver =
                new FrameReceiver(heap, pool, new PendingRequests(() -> {}), replies, new RegionDirectory() {});
        for (int i = 0; i < stream.position(); i++) {
            assertThat(replies.isEmpty()).isTrue();
            feed(receiver, stream, i, 1);
            assertThat(heap.memory().asSlice(base, 24).toArray(JAVA_LONG))
                    .containsExactly(i >= 23 ? -1 : 0, i >= 31 ? -1 : 0, i >= 55 ? -1 : 0);
        }
        assertThat(replies.isEmpty()).isFalse();
    }

    @Test
    void seededGarbageIsRefusedOrStaysWithinTheCommittedHeap() throws IOException {
        Random random = new Random(20261225);
        long[] edges = {0, -1, 1, 8, COMMITTED - 8, COMMITTED - 1, COMMITTED, 1L << 47, Long.MAX_VALUE, Long.MIN_VALUE};
        int refused = 0;
        int rounds = 20_000;
        for (int round = 0; round < rounds; round++) {
            ByteBuffer stream = buffer();
            for (int frames = random.nextInt(1, 4); frames > 0; frames--) {
                long offset = base + (random.nextBoolean() ? 8L * random.nextInt(64) : edges[random.nextInt(8)]);
                long fields = random.nextLong(16) << 4 | (random.nextBoolean() ? 8 : random.nextInt(16));
                stream.putLong(FrameLayout.head(random.nextInt(14), offset) | fields << 48);
                stream.putLong(random.nextBoolean() ? random.nextInt(40) : edges[random.nextInt(edges.length)]);
            }
            PendingRequests requests = new PendingRequests(() -> {});
            requests.add(new long[3], 0, random.nextBoolean() ? 24 : -8, null);
            ReplyQueue replies = new ReplyQueue(heap, () -> {});
            FrameReceiver receiver = new FrameReceiver(heap, pool, requests, replies, new RegionDirectory() {});
            FrameSender sender = new FrameSender(heap, pool, false);
            try {
                feed(receiver, stream, 0, stream.position());
                replies.drainInto(sender);
            } catch (ProtocolException _) {
                refused++;
            }
            receiver.release();
            sender.release();
        }
        assertThat(refused).isBetween(rounds / 10, rounds - rounds / 20);
        MemorySegment zeros = MemorySegment.ofArray(new byte[COMMITTED]);
        assertThat(heap.memory().asSlice(base + COMMITTED, COMMITTED).mismatch(zeros))
                .isEqualTo(-1);
        assertThat(heap.memory().asSlice(base - COMMITTED, COMMITTED).mismatch(zeros))
                .isEqualTo(-1);
    }
}
