package org.jshmem.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.FutureTask;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.net.Handshake.Service;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final PeerHello HELLO = new PeerHello(3, 5, 7);

    private final JobSecret secret = JobSecret.random();
    private Socket caller;
    private Socket listener;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            caller = new Socket(server.getInetAddress(), server.getLocalPort());
            listener = server.accept();
        }
    }

    @AfterEach
    void close() throws IOException {
        caller.close();
        listener.close();
    }

    private FutureTask<Boolean> call(Service service, JobSecret callersSecret) {
        FutureTask<Boolean> accepted = new FutureTask<>(() -> {
            Handshake handshake = new Handshake(service, callersSecret, caller);
            while (!handshake.call(HELLO)) {
                Thread.onSpinWait();
            }
            return handshake.isAccepted();
        });
        Thread.ofPlatform().daemon().start(accepted);
        return accepted;
    }

    private Handshake greet() throws IOException {
        Handshake handshake = new Handshake(Service.HUB, secret, listener);
        handshake.greet();
        return handshake;
    }

    @Test
    void theHelloAndTheAnswerArriveAndWhatFollowsStaysInTheSocket() throws Exception {
        FutureTask<Boolean> accepted = call(Service.HUB, secret);
        Handshake handshake = greet();
        assertThat(handshake.readHello()).isEqualTo(HELLO);
        handshake.answer(true);
        listener.getOutputStream().write(42);
        assertThat(accepted.get()).isTrue();
        assertThat(caller.getInputStream().read()).isEqualTo(42);
    }

    @Test
    void aCallerWithAnotherSecretIsRefused() throws IOException {
        var _ = call(Service.HUB, JobSecret.random());
        assertThatThrownBy(greet()::readHello).hasMessage("it has another secret");
    }

    @Test
    void aListenerThatEchoesTheCallersProofIsNotTrusted() throws IOException {
        FutureTask<Boolean> accepted = call(Service.HUB, secret);
        greet();
        byte[] hello = listener.getInputStream().readNBytes(60);
        listener.getOutputStream().write(1);
        listener.getOutputStream().write(hello, hello.length - JobSecret.PROOF_BYTES, JobSecret.PROOF_BYTES);
        assertThatThrownBy(accepted::get).hasRootCauseMessage("it has another secret");
    }

    @Test
    void aCallerGivesNoProofToAnotherService() throws IOException {
        FutureTask<Boolean> accepted = call(Service.TRANSPORT, secret);
        greet();
        assertThatThrownBy(accepted::get).hasMessageContaining("another program answers there");
        assertThat(listener.getInputStream().available()).isZero();
    }
}
