package org.jshmem.transport.ofi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jshmem.net.SocketRange;
import org.jshmem.transport.ofi.MessageLayout.MessageToken;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two streams joined by a network that refuses some messages, and delivers the others in any order. */
class MessageStreamTest {
    private final Fabric fabric = InstalledLibfabric.openOnLoopback();
    private final Random random = new Random(20261231);
    private final StreamEnd near = new StreamEnd();
    private final StreamEnd far = new StreamEnd();

    private final class StreamEnd {
        final OperationPool pool = new OperationPool(fabric, 64, MessageLayout.MAX_BYTES);
        final List<FabricOperation> underWay = new ArrayList<>();
        final MessageStream stream = new MessageStream(0, new MessageToken(1, 2), pool, (message, bytes) -> {
            message.bytes = bytes;
            if (random.nextInt(8) == 0) {
                message.release();
                return false;
            }
            return underWay.add(message);
        });

        void deliverOneTo(StreamEnd other) throws ProtocolException {
            if (!underWay.isEmpty()) {
                other.stream.accept(underWay.remove(random.nextInt(underWay.size())));
            }
        }
    }

    @AfterEach
    void close() {
        fabric.close();
    }

    /** There are more messages than their 16-bit numbers can count. */
    @Test
    void bytesComeInOrderAndTheSenderKeepsToItsWindow() throws ProtocolException {
        byte[] sent = new byte[3_000_000];
        random.nextBytes(sent);
        byte[] received = new byte[sent.length];
        SocketRange from = SocketRange.of(sent);
        SocketRange into = SocketRange.of(received);
        int written = 0;
        int writes = 0;
        int mostUnderWay = 0;
        for (int read = 0, turns = 0; read < sent.length; turns++) {
            assertThat(turns).isLessThan(1_000_000);
            for (int burst = random.nextInt(4); burst > 0; burst--) {
                int bytes = Math.min(sent.length - written, random.nextInt(5000) == 0 ? 40_000 : random.nextInt(40));
                int taken = near.stream.write(from.select(written, written + bytes), false);
                written += taken;
                writes += Integer.signum(taken);
            }
            mostUnderWay = Math.max(mostUnderWay, near.underWay.size());
            near.deliverOneTo(far);
            while (far.stream.hasBufferedInput()) {
                read += far.stream.read(into.select(read, Math.min(sent.length, read + 1 + random.nextInt(100))));
            }
            far.stream.flush();
            far.deliverOneTo(near);
        }
        assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
        assertThat(writes).isGreaterThan(1 << 16);
        assertThat(mostUnderWay).isBetween(MessageStream.WINDOW / 2, MessageStream.WINDOW);
        assertThat(near.pool.isIdle()).isTrue();
    }

    @Test
    void aMessageThatComesAgainIsRefused() throws ProtocolException {
        far.stream.accept(firstMessage());
        assertThatThrownBy(() -> far.stream.accept(firstMessage())).isInstanceOf(ProtocolException.class);
        assertThat(far.stream.read(SocketRange.of(new byte[8]))).isEqualTo(8);
        assertThatThrownBy(() -> far.stream.accept(firstMessage())).isInstanceOf(ProtocolException.class);
    }

    private FabricOperation firstMessage() {
        FabricOperation message = Objects.requireNonNull(near.pool.tryTake());
        MessageLayout.writeHeader(message.buffer, new MessageToken(1, 2), 0, 0, 0);
        message.bytes = MessageLayout.HEADER + 8;
        return message;
    }
}
