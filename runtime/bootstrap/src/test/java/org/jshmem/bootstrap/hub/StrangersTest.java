package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobSecret;
import org.junit.jupiter.api.Test;

/** Connections that are not the job's own, or that make no sense, against a hub that each test starts on loopback. */
class StrangersTest {
    private static final int GREETING_BYTES = 25;
    private static final int HELLO_BYTES = 109;

    @Test
    void withoutTheSecretNothingIsActedOn() throws IOException {
        try (LocalJob job = new LocalJob(3, 2)) {
            HubContact real = job.hub.contact();
            HubContact wrong = new HubContact(real.addresses(), real.port(), JobSecret.random());
            assertThatThrownBy(() -> HubClient.open(LocalJob.DEFAULTS, 2, 3, wrong, "the launcher"))
                    .hasMessageContaining("127.0.0.1:" + real.port() + " (it has another secret)");

            Random random = new Random(6);
            for (int i = 0; i < 100; i++) {
                try (Socket stranger = connect(real)) {
                    byte[] noise = new byte[HELLO_BYTES + random.nextInt(200)];
                    random.nextBytes(noise);
                    byte[] message = HubMessage.of(JobEnding.exit(0, 3)).encode();
                    stranger.getOutputStream()
                            .write(ByteBuffer.allocate(noise.length + message.length)
                                    .put(i % 2 == 0 ? noise : message)
                                    .put(i % 2 == 0 ? message : noise)
                                    .array());
                    assertThat(bytesUntilHangUp(stranger)).isLessThanOrEqualTo(GREETING_BYTES);
                }
            }
            job.join();
            LocalJob.assertExchangeWorks(job.pes);
            assertThat(job.hub.ending()).isNotDone();
        }
    }

    @Test
    void silentAndSlowConnectionsAreBoundedAndGiveWay() throws IOException {
        List<Socket> idlers = new ArrayList<>();
        try (LocalJob job = new LocalJob(3, 1)) {
            int room = 2 * 3 + HubServer.SPARE_CONNECTIONS;
            for (int i = 0; i < room + 20; i++) {
                idlers.add(connect(job.hub.contact()));
                idlers.getLast().getOutputStream().write(new byte[i % HELLO_BYTES]);
            }
            for (Socket oldest : idlers.subList(0, 20)) {
                assertThat(bytesUntilHangUp(oldest)).isLessThanOrEqualTo(GREETING_BYTES);
            }
            job.join();
            job.join();
            LocalJob.assertExchangeWorks(job.pes);
        } finally {
            idlers.forEach(Quietly::close);
        }
    }

    @Test
    void aProvenConnectionThatTalksNonsenseIsDropped() throws IOException {
        try (LocalJob job = new LocalJob(2, 2)) {
            for (byte[] nonsense : List.of(
                    new byte[] {127, -1, -1, -1},
                    new byte[] {-1, -1, -1, -1},
                    HubMessage.of(JobEnding.exit(0, 3)).encode(),
                    new HubMessage(HubMessage.HubMessageKind.JOIN, 2, 2, List.of("host")).encode(),
                    new HubMessage(HubMessage.HubMessageKind.WATCH, -1, 0, List.of()).encode())) {
                try (Socket socket = new HubDialer(LocalJob.DEFAULTS, Deadline.NEVER)
                        .call(job.hub.contact())
                        .socket()) {
                    socket.getOutputStream().write(nonsense);
                    assertThat(bytesUntilHangUp(socket)).isZero();
                }
            }
            LocalJob.assertExchangeWorks(job.pes);
        }
    }

    private static Socket connect(HubContact hub) throws IOException {
        return new Socket(hub.addresses().getFirst(), hub.port());
    }

    private static int bytesUntilHangUp(Socket socket) throws IOException {
        int count = 0;
        try {
            while (socket.getInputStream().read() >= 0) {
                count++;
            }
        } catch (SocketException _) {
            // A reset, since the hub left bytes unread.
        }
        return count;
    }
}
