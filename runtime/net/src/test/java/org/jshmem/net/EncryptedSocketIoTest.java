package org.jshmem.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptedSocketIoTest {
    private static final int PAYLOAD = 40;
    private static final int RECORD = PAYLOAD + RecordLayout.OVERHEAD;

    private final MemoryWire wire = MemoryWire.looped(() -> Integer.MAX_VALUE);
    private SocketIo io = over(wire, NoiseCipher.BYTES_PER_KEY);

    private static SocketIo over(SocketIo wire, long bytesPerKey) {
        byte[] key = new byte[NoiseCipher.KEY_BYTES];
        return new EncryptedSocketIo(
                wire, new NoiseCipher(key, true, bytesPerKey), new NoiseCipher(key, false, bytesPerKey));
    }

    /** The key is renewed every few records here, on both sides at the same one. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void writesOfAnySizeArriveHoweverTheSocketCutsThem(long seed) throws IOException {
        Random random = new Random(seed);
        io = over(MemoryWire.looped(() -> random.nextInt(1 << random.nextInt(19))), 50_000);
        byte[] sent = new byte[2_000_000];
        random.nextBytes(sent);
        byte[] received = new byte[sent.length];
        SocketRange source = SocketRange.of(sent);
        SocketRange target = SocketRange.of(received);
        for (int written = 0, read = 0; read < sent.length; ) {
            written += io.write(source.select(written, endOfPiece(random, written, sent.length)), false);
            io.sendFillerIfIdle();
            io.sendFillerIfIdle();
            int count = io.read(target.select(read, endOfPiece(random, read, sent.length)));
            assertThat(count < target.bytes() && io.hasBufferedInput())
                    .as("a short read left input in the buffer")
                    .isFalse();
            read += count;
        }
        assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
    }

    @Test
    void everyFlippedBitOfARecordIsNoticedAtOnce() throws IOException {
        for (int bit = 0; bit < RECORD * Byte.SIZE; bit++) {
            restart();
            byte[] record = record(PAYLOAD);
            record[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            wire.deliver(record);
            assertRefusedWithNothingGiven();
        }
    }

    @Test
    void aRecordThatIsRepeatedOrOutOfOrderIsRefused() throws IOException {
        byte[] first = record(PAYLOAD);
        wire.deliver(first);
        assertThat(io.read(SocketRange.of(new byte[PAYLOAD]))).isEqualTo(PAYLOAD);
        wire.deliver(first);
        assertRefusedWithNothingGiven();

        restart();
        first = record(PAYLOAD);
        wire.deliver(record(PAYLOAD), first);
        assertRefusedWithNothingGiven();
    }

    @Test
    void dataCannotBePassedOffAsFiller() throws IOException {
        byte[] record = record(PAYLOAD);
        RecordLayout.writeHeader(record, 0, PAYLOAD, RecordLayout.FILLER);
        wire.deliver(record);
        assertRefusedWithNothingGiven();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4, 5, 3000, 5019})
    void theFillerShowsThatTheLastRecordsWereCutShort(int bytesKept) throws IOException {
        wire.deliver(Arrays.copyOf(record(5000), bytesKept));
        assertThat(io.read(SocketRange.of(new byte[PAYLOAD]))).isZero();
        assertThat(io.read(SocketRange.of(new byte[PAYLOAD]))).isZero();
        record(8);
        assertThat(io.sendFillerIfIdle()).as("it has only just written").isTrue();
        assertThat(wire.take()).isEmpty();
        assertThat(io.sendFillerIfIdle()).isFalse();
        assertRefusedWithNothingGiven();
    }

    @Test
    void anIdleConnectionSendsOneFillerAndThenNothing() throws IOException {
        record(PAYLOAD);
        for (int looks = 0; looks < 5; looks++) {
            io.sendFillerIfIdle();
        }
        assertThat(wire.take()).hasSize(RECORD);
    }

    private static int endOfPiece(Random random, int start, int limit) {
        return Math.min(limit, start + 1 + random.nextInt(1 << random.nextInt(19)));
    }

    private void restart() {
        wire.take();
        io = over(wire, NoiseCipher.BYTES_PER_KEY);
    }

    /** Writes bytes that are not zero, and takes their record off the wire. */
    private byte[] record(int payload) throws IOException {
        byte[] ones = new byte[payload];
        Arrays.fill(ones, (byte) 1);
        assertThat(io.write(SocketRange.of(ones), false)).isEqualTo(payload);
        return wire.take();
    }

    private void assertRefusedWithNothingGiven() {
        byte[] target = new byte[PAYLOAD];
        assertThatThrownBy(() -> {
                    while (wire.incoming().position() > 0) {
                        io.read(SocketRange.of(target));
                    }
                })
                .isInstanceOf(AlteredTrafficException.class);
        assertThat(target).containsOnly(0);
    }
}
