package org.jshmem.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.Map;
import java.util.Random;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.PeHeap;
import org.jshmem.memheap.SharedHeapMappings;
import org.jshmem.spml.AtomicOp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FrameReceiverTest {
    private static final int COMMITTED = 64 << 10;

    private final PeHeap heap = PeHeap.create(Settings.of(Map.of()), 1 << 20, 1, new SharedHeapMappings());
    private final long base = heap.symmetric().allocate(COMMITTED, 64);

    @AfterEach
    void close() {
        heap.close();
    }

    private static ByteBuffer buffer() {
        return ByteBuffer.allocate(2048).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void feed(FrameReceiver receiver, SocketBuffer in, ByteBuffer stream, int from, int count)
            throws IOException {
        byte[] bytes = new byte[count];
        stream.get(from, bytes);
        in.receiveFrom(Channels.newChannel(new ByteArrayInputStream(bytes)));
        receiver.consume(in);
    }

    @Test
    void aStreamThatComesByteByByteIsStoredInWholeWords() throws IOException {
        ByteBuffer stream =
                buffer().putLong(FrameLayout.head(FrameLayout.PUT, base)).putLong(16);
        stream.putLong(-1).putLong(-1);
        stream.putLong(FrameLayout.head(FrameLayout.FETCH, base + 16, 8, AtomicOp.COMPARE_SWAP));
        stream.putLong(-1).putLong(0);
        ReplyQueue replies = new ReplyQueue(heap);
        FrameReceiver receiver = new FrameReceiver(heap, new PendingRequests(), replies);
        SocketBuffer in = new SocketBuffer(Arena.ofAuto(), 8192);
        for (int i = 0; i < stream.position(); i++) {
            assertThat(replies.isEmpty()).isTrue();
            feed(receiver, in, stream, i, 1);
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
                stream.putLong(FrameLayout.head(random.nextInt(11), offset) | fields << 48);
                stream.putLong(random.nextBoolean() ? random.nextInt(40) : edges[random.nextInt(edges.length)]);
            }
            PendingRequests requests = new PendingRequests();
            requests.add(new long[3], 0, random.nextBoolean() ? 24 : -8, false);
            ReplyQueue replies = new ReplyQueue(heap);
            try (Arena arena = Arena.ofConfined()) {
                SocketBuffer in = new SocketBuffer(arena, SocketBuffer.FIRST_BYTES);
                feed(new FrameReceiver(heap, requests, replies), in, stream, 0, stream.position());
                replies.drainInto(new SocketBuffer(arena, SocketBuffer.FIRST_BYTES));
            } catch (ProtocolException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(rounds / 10, rounds - rounds / 20);
        MemorySegment zeros = MemorySegment.ofArray(new byte[COMMITTED]);
        assertThat(heap.memory().asSlice(base + COMMITTED, COMMITTED).mismatch(zeros))
                .isEqualTo(-1);
        assertThat(heap.memory().asSlice(base - COMMITTED, COMMITTED).mismatch(zeros))
                .isEqualTo(-1);
    }
}
