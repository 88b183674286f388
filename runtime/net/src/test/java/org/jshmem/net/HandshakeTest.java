package org.jshmem.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.Arrays;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.net.Handshake.Service;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two ends are in memory, so their addresses are only labels. */
class HandshakeTest {
    private static final PeerHello HELLO = new PeerHello(3, 5, 7);
    private static final byte[] TEXT = "the program's own data".getBytes(ISO_8859_1);

    private final JobSecret secret = JobSecret.random();
    private MemoryWire callersWire = MemoryWire.oneEnd();
    private MemoryWire listenersWire = MemoryWire.oneEnd();
    private Handshake caller = end(Service.HUB, secret, EncryptionMode.ON, "::1", callersWire);
    private Handshake listener = end(Service.HUB, secret, EncryptionMode.ON, "::1", listenersWire);
    private int bytesCarried;
    private int byteToFlip = -1;

    private static Handshake end(Service service, JobSecret secret, EncryptionMode mode, String peer, SocketIo wire) {
        return new Handshake(service, secret, mode, InetAddress.ofLiteral(peer), wire);
    }

    @ParameterizedTest
    @CsvSource({
        "AUTO, 127.0.0.1, AUTO, 127.0.1.1, false",
        "AUTO, ::1, AUTO, ::1, false",
        "AUTO, 10.0.0.1, AUTO, 10.0.0.2, true",
        "AUTO, 127.0.0.1, AUTO, fd00::2, true",
        "AUTO, 10.0.0.1, AUTO, 127.0.0.1, true",
        "ON, 127.0.0.1, ON, 127.0.0.1, true",
        "OFF, 10.0.0.1, OFF, 10.0.0.2, false",
        "OFF, 10.0.0.1, AUTO, 10.0.0.2, true",
        "ON, 127.0.0.1, OFF, 127.0.0.1, true"
    })
    void aConnectionIsEncryptedIfEitherEndRequiresIt(
            EncryptionMode callers, String callerSees, EncryptionMode listeners, String listenerSees, boolean encrypted)
            throws IOException {
        caller = end(Service.HUB, secret, callers, callerSees, callersWire);
        listener = end(Service.HUB, secret, listeners, listenerSees, listenersWire);
        shakeHands();
        SocketIo sender = caller.protect(callersWire);
        sender.write(SocketRange.of(TEXT), false);
        byte[] onTheWire = callersWire.take();
        assertThat(new String(onTheWire, ISO_8859_1).contains("own data")).isEqualTo(!encrypted);
        listenersWire.deliver(onTheWire);
        byte[] received = new byte[TEXT.length];
        listener.protect(listenersWire).read(SocketRange.of(received));
        assertThat(received).isEqualTo(TEXT);
    }

    @Test
    void eachConnectionAndDirectionHasItsOwnKey() throws IOException {
        shakeHands();
        caller.protect(callersWire).write(SocketRange.of(TEXT), false);
        listener.protect(listenersWire).write(SocketRange.of(TEXT), false);
        byte[] outward = callersWire.take();
        assertThat(listenersWire.take()).isNotEqualTo(outward);

        reconnect();
        shakeHands();
        listenersWire.deliver(outward);
        assertThatThrownBy(() -> listener.protect(listenersWire).read(SocketRange.of(new byte[1])))
                .isInstanceOf(AlteredTrafficException.class);
    }

    /** That includes the two bytes by which the ends ask for encryption. */
    @Test
    void aChangeToAnyByteFailsTheHandshake() throws IOException {
        shakeHands();
        int total = bytesCarried;
        for (byteToFlip = 0; byteToFlip < total; byteToFlip++) {
            reconnect();
            assertThatThrownBy(this::shakeHands, "byte %d", byteToFlip).isInstanceOf(ProtocolException.class);
        }
    }

    @Test
    void whatFollowsTheAnswerStaysInTheSocket() throws IOException {
        sayHello();
        listener.readHello();
        listener.answer(false);
        callersWire.deliver(listenersWire.take(), new byte[] {42});
        assertThat(caller.call(HELLO)).isTrue();
        assertThat(caller.isAccepted()).isFalse();
        assertThat(callersWire.incoming().position()).isOne();
    }

    @Test
    void aCallerWithAnotherSecretIsRefused() throws IOException {
        caller = end(Service.HUB, JobSecret.random(), EncryptionMode.ON, "::1", callersWire);
        sayHello();
        assertThatThrownBy(listener::readHello).hasMessage("it has another secret");
    }

    @Test
    void aListenerThatEchoesTheCallersProofIsNotTrusted() throws IOException {
        byte[] hello = sayHello();
        int noiseAndProof = NoiseHandshake.MESSAGE_BYTES + JobSecret.PROOF_BYTES;
        callersWire.deliver(new byte[] {1}, Arrays.copyOfRange(hello, hello.length - noiseAndProof, hello.length));
        assertThatThrownBy(() -> caller.call(HELLO)).hasMessage("it has another secret");
    }

    @Test
    void aCallerGivesNoProofToAnotherService() {
        caller = end(Service.TRANSPORT, secret, EncryptionMode.ON, "::1", callersWire);
        assertThatThrownBy(this::sayHello).hasMessageContaining("another program answers there");
        assertThat(callersWire.take()).isEmpty();
    }

    private void reconnect() {
        callersWire = MemoryWire.oneEnd();
        listenersWire = MemoryWire.oneEnd();
        caller = end(Service.HUB, secret, EncryptionMode.ON, "::1", callersWire);
        listener = end(Service.HUB, secret, EncryptionMode.ON, "::1", listenersWire);
        bytesCarried = 0;
    }

    private byte[] sayHello() throws IOException {
        listener.greet();
        carry(listenersWire, callersWire);
        assertThat(caller.call(HELLO)).isFalse();
        return carry(callersWire, listenersWire);
    }

    private void shakeHands() throws IOException {
        sayHello();
        assertThat(listener.readHello()).isEqualTo(HELLO);
        listener.answer(true);
        carry(listenersWire, callersWire);
        assertThat(caller.call(HELLO)).isTrue();
        assertThat(caller.isAccepted()).isTrue();
    }

    private byte[] carry(MemoryWire from, MemoryWire to) {
        byte[] bytes = from.take();
        if (byteToFlip >= bytesCarried && byteToFlip < bytesCarried + bytes.length) {
            bytes[byteToFlip - bytesCarried] ^= 1;
        }
        bytesCarried += bytes.length;
        to.deliver(bytes);
        return bytes;
    }
}
