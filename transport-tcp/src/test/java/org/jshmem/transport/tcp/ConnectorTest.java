package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.net.ChannelSocketIo;
import org.jshmem.net.EncryptionMode;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.net.Handshake.Service;
import org.jshmem.net.JobSecret;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.junit.jupiter.api.Test;

/** Each PE opens a second transport of its own here, so that the test knows its port and can edit its cards. */
class ConnectorTest {
    private interface ConnectorBody {
        void run(Spml spml, TcpTransport tcp, long word) throws Exception;
    }

    private static void run(Map<String, String> settings, UnaryOperator<String> edit, ConnectorBody part) {
        SpmlJob.run(2, settings, spml -> {
            TcpTransport tcp = new TcpTransport(spml.environment());
            try {
                int peer = 1 - spml.environment().rank();
                tcp.tryReach(
                        peer,
                        edit.apply(spml.environment().job().exchange(tcp.card()).get(peer)));
                tcp.start();
                part.run(spml, tcp, SpmlJob.allocate(spml, 8));
                tcp.expectClose();
                SpmlJob.meet(spml);
            } finally {
                tcp.close();
            }
        });
    }

    private static InetSocketAddress address(TcpTransport tcp) {
        String[] card = tcp.card().split(" ");
        return new InetSocketAddress(InetAddress.ofLiteral(card[1]), Integer.parseInt(card[0]));
    }

    private static void assertWorks(Spml spml, TcpTransport tcp, long word) {
        int peer = 1 - spml.environment().rank();
        var endpoint = tcp.endpoint(TrafficClass.CONTEXT);
        endpoint.store(peer, word, 8, 77);
        assertThat(endpoint.load(peer, word, 8)).isEqualTo(77);
    }

    private static boolean call(TcpTransport tcp, JobSecret secret, PeerHello hello) throws IOException {
        try (SocketChannel socket = SocketChannel.open(address(tcp))) {
            Handshake handshake = new Handshake(
                    Service.TRANSPORT,
                    secret,
                    EncryptionMode.AUTO,
                    address(tcp).getAddress(),
                    new ChannelSocketIo(socket));
            while (!handshake.call(hello)) {
                Thread.onSpinWait();
            }
            return handshake.isAccepted();
        }
    }

    @Test
    void aCallerWithoutTheSecretOrForAnotherPeIsTurnedAway() {
        run(Map.of(), card -> card, (spml, tcp, word) -> {
            int me = spml.environment().rank();
            JobSecret secret = spml.environment().job().secret();
            assertThat(address(tcp).getAddress().isLoopbackAddress()).isTrue();
            assertThatThrownBy(() -> call(tcp, JobSecret.random(), new PeerHello(1 - me, me, 1)))
                    .hasMessageContaining("hung up");
            for (PeerHello wrong :
                    List.of(new PeerHello(me, 1 - me, 1), new PeerHello(9, me, 1), new PeerHello(1 - me, me, -1))) {
                assertThatThrownBy(() -> call(tcp, secret, wrong)).hasMessageContaining("hung up");
            }
            assertWorks(spml, tcp, word);
        });
    }

    @Test
    void silentAndGarbledCallersAreBoundedAndDisturbNothing() {
        run(Map.of(), card -> card, (spml, tcp, word) -> {
            Random random = new Random(7);
            List<Socket> callers = new ArrayList<>();
            try {
                for (int i = 0; i < 300; i++) {
                    Socket caller =
                            new Socket(address(tcp).getAddress(), address(tcp).getPort());
                    callers.add(caller);
                    byte[] noise = new byte[i % 3 == 2 ? random.nextInt(200) : 0];
                    random.nextBytes(noise);
                    caller.getOutputStream().write(noise);
                }
                // The oldest has been greeted and then dropped, to make room.
                assertThat(callers.getFirst().getInputStream().readAllBytes()).hasSize(25);
                assertWorks(spml, tcp, word);
            } finally {
                for (Socket caller : callers) {
                    caller.close();
                }
            }
        });
    }

    @Test
    void anAddressThatFailsIsPassedOver() {
        // The listener is bound to 127.0.0.1 alone.
        run(Map.of(), card -> card.replaceFirst(" ", " 127.0.0.2 "), ConnectorTest::assertWorks);
    }

    @Test
    void anUnreachablePeerIsReportedWithTheAddressesTried() {
        assertThat(failureToReach(card -> card.split(" ")[0] + " 127.0.0.2 127.0.0.3"))
                .contains("cannot reach PE", "within 1.0 s", "127.0.0.2 port", "127.0.0.3 port", "firewall");
    }

    @Test
    void theFirewallIsNotBlamedForAPeerThatHangsUp() throws IOException {
        try (ServerSocket rude = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    while (true) {
                        rude.accept().close();
                    }
                } catch (IOException _) {
                    // The test is over.
                }
            });
            assertThat(failureToReach(_ -> rude.getLocalPort() + " 127.0.0.1"))
                    .contains("it hung up", "ulimit -n")
                    .doesNotContain("firewall");
        }
    }

    private static String failureToReach(UnaryOperator<String> edit) {
        AtomicReference<Job> job = new AtomicReference<>();
        assertThatThrownBy(() -> run(Map.of("spml_tcp_connect_timeout", "1s"), edit, (spml, tcp, word) -> {
                    job.set(spml.environment().job());
                    assertWorks(spml, tcp, word);
                }))
                .hasMessageContaining("cannot reach PE");
        return job.get().ending().report();
    }
}
