package org.jshmem.frames;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Map;
import java.util.Random;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.PeHeap;
import org.jshmem.memheap.SharedHeapMappings;
import org.jshmem.net.ChannelSocketIo;
import org.jshmem.net.SocketIo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameSenderTest {
    private static final int BYTES = 300_000;

    private final PeHeap heap = PeHeap.create(Settings.of(Map.of()), 1 << 20, 1, new SharedHeapMappings());

    /** A socket that takes and gives any number of bytes, none included. */
    private record ChoppySocket(ByteBuffer queued, Random random) implements ByteChannel {
        @Override
        public int write(ByteBuffer from) {
            return move(from, queued);
        }

        @Override
        public int read(ByteBuffer into) {
            int count = move(queued.flip(), into);
            queued.compact();
            return count;
        }

        private int move(ByteBuffer from, ByteBuffer to) {
            int count = Math.min(random.nextInt(1 << random.nextInt(15)), Math.min(from.remaining(), to.remaining()));
            to.put(from.slice(from.position(), count));
            from.position(from.position() + count);
            return count;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    @AfterEach
    void close() {
        heap.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void putsOfAnySizeArriveHoweverTheSocketCutsThem(long seed) throws IOException {
        Random random = new Random(seed);
        long source = heap.symmetric().allocate(BYTES, 64);
        long target = heap.symmetric().allocate(BYTES, 64);
        byte[] data = new byte[BYTES];
        random.nextBytes(data);
        heap.memory().asSlice(source, BYTES).asByteBuffer().put(data);
        byte[] expected = new byte[BYTES];
        BufferPool pool = new BufferPool(8192, 1 << 20);
        FrameSender sender = new FrameSender(heap, pool, false);
        FrameReceiver receiver = new FrameReceiver(
                heap, pool, new PendingRequests(() -> {}), new ReplyQueue(heap, () -> {}), new RegionDirectory() {});
        ChoppySocket socket = new ChoppySocket(ByteBuffer.allocate(1 << 15), random);
        SocketIo io = new ChannelSocketIo(socket);
        for (int put = 0; put < 300; put++) {
            int bytes = 1 + random.nextInt(random.nextInt(10) == 0 ? BYTES - 1 : 3000);
            int from = random.nextInt(BYTES - bytes);
            int to = random.nextInt(BYTES - bytes);
            boolean fromHeap = random.nextBoolean();
            int type = random.nextBoolean() ? FrameLayout.PUT : FrameLayout.PUT_IN_PLACE;
            System.arraycopy(data, from, expected, to, bytes);
            for (long done = 0; done < bytes; ) {
                long head = FrameLayout.head(type, target + to + done);
                done += sender.appendPayload(
                        head, fromHeap ? heap.memory() : data, (fromHeap ? source : 0) + from + done, bytes - done);
                sender.sendTo(io);
                receiver.receiveFrom(io);
            }
        }
        while (!sender.isEmpty() || socket.queued.position() > 0) {
            sender.sendTo(io);
            receiver.receiveFrom(io);
        }
        assertThat(heap.memory().asSlice(target, BYTES).toArray(JAVA_BYTE)).isEqualTo(expected);
    }
}
