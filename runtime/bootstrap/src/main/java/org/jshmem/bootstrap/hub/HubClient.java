package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;
import org.jshmem.net.NetworkSettings;
import org.jshmem.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A PE's connection to its hub. Across hosts there is a second one, the lifeline, on which nothing is ever sent: the
 * kernel probes only a connection that has no data in flight.
 */
public final class HubClient {
    static final String CUT_OFF = "A host is down or cut off. bootstrap_host_timeout sets how long one may be silent.";

    private final int rank;
    private final int size;
    private final HubSocket socket;
    private final @Nullable HubSocket lifeline;
    private final JobSecret secret;
    private final HubMessageCounter counter = new HubMessageCounter();
    private final Settings settings;
    private final HubContact contact;

    /** Joins the job, over an authenticated connection. */
    public HubClient(Settings settings, int rank, int size, HubContact contact, HubSocket socket) throws IOException {
        this.settings = settings;
        this.contact = contact;
        this.rank = rank;
        this.size = size;
        this.socket = socket;
        Duration silence = settings.get(BootstrapSettings.HOST_TIMEOUT);
        Sockets.tune(socket.socket(), silence);
        InetAddress address = socket.socket().getInetAddress();
        if (address.isLoopbackAddress()) {
            lifeline = null;
        } else {
            HubContact same = new HubContact(List.of(address), contact.port(), contact.secret());
            lifeline =
                    new HubDialer(settings, Deadline.ofLimit(settings.get(NetworkSettings.CONNECT_TIMEOUT))).call(same);
            Sockets.tune(lifeline.socket(), silence);
            write(new HubMessage(HubMessageKind.WATCH, rank, 0, List.of()), lifeline);
        }
        join();
        HubMessage reply = readWelcome();
        if (reply.kind() != HubMessageKind.WELCOME) {
            close();
            throw Fault.badInput("PE " + rank + " cannot join the job: " + String.join(" ", reply.texts())
                    + ". Give each process its own rank and the same size; a JVM that a PE starts for other work"
                    + " needs -Dbootstrap=threads.");
        }
        secret = contact.secret().derive(reply.text());
    }

    /** Joins a hub that is known to be listening. */
    public static HubClient open(Settings settings, int rank, int size, HubContact contact, String hubName) {
        try {
            HubDialer dialer = new HubDialer(settings, Deadline.ofLimit(settings.get(NetworkSettings.CONNECT_TIMEOUT)));
            return new HubClient(settings, rank, size, contact, dialer.call(contact));
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    name(rank) + " cannot reach " + hubName + ": " + e.getMessage() + ". If it still runs, choose a"
                            + " network with spml_tcp_if_include, or open ports with spml_tcp_port_range.",
                    e);
        }
    }

    /** This PE, as messages name it. */
    public static String name(int rank) {
        return "PE " + rank + " (" + JobNetwork.hostName() + ")";
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    /** Unique to this job, even when users give the same secret to many. */
    JobSecret secret() {
        return secret;
    }

    public HubMessageCounter counter() {
        return counter;
    }

    RelayNode newRelayNode() {
        return new RelayNode(settings, this, contact);
    }

    void join() {
        send(new HubMessage(HubMessageKind.JOIN, rank, size, List.of(JobNetwork.hostName())));
    }

    /** A failure to send is left for the reader to find. */
    synchronized void send(HubMessage message) {
        // On a virtual thread, a pending interrupt would close the socket.
        boolean interrupted = Thread.interrupted();
        try {
            write(message, socket);
        } catch (IOException _) {
            // The reader reports it, after any last words of the hub.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Hands over messages from now on, and at last the reason why no more come; perhaps twice.
     *
     * @param onError takes a failure of this JVM's own, such as a lack of memory
     */
    void listen(Consumer<HubMessage> receiver, Consumer<IOException> onLoss, Consumer<Throwable> onError) {
        Thread.ofPlatform().daemon().name("jshmem-job").start(() -> {
            try {
                while (true) {
                    receiver.accept(read(socket));
                }
            } catch (IOException e) {
                onLoss.accept(e);
            } catch (RuntimeException | Error e) {
                onError.accept(e);
            }
        });
        HubSocket watched = lifeline;
        if (watched != null) {
            Thread.ofPlatform().daemon().name("jshmem-lifeline").start(() -> {
                try {
                    // An orderly close is left to the other thread, which first reads the hub's last words.
                    var _ = watched.socket().getInputStream().read();
                } catch (IOException e) {
                    onLoss.accept(e);
                }
            });
        }
    }

    void close() {
        Quietly.close(socket);
        if (lifeline != null) {
            Quietly.close(lifeline);
        }
    }

    /** Tells the hub that its data was altered, which the other direction can still do, and returns that ending. */
    JobEnding reportAlteredTraffic() {
        JobEnding ending = JobEnding.failure(
                -1,
                "The job's hub at " + socket.socket().getInetAddress().getHostAddress()
                        + " sent data that was altered on its way to " + name(rank),
                AlteredTrafficException.ADVICE);
        send(HubMessage.of(ending));
        return ending;
    }

    /** Reads the hub's answer to a JOIN, or throws if either of the two was altered. */
    private HubMessage readWelcome() throws IOException {
        JobEnding ending;
        try {
            HubMessage reply = read(socket);
            if (reply.kind() != HubMessageKind.FAILURE) {
                return reply;
            }
            ending = reply.toEnding();
        } catch (AlteredTrafficException _) {
            ending = reportAlteredTraffic();
        }
        close();
        throw ending.toFault();
    }

    /** Reads a message of the hub or of this PE's parent. */
    HubMessage read(HubSocket from) throws IOException {
        int length = ByteBuffer.wrap(from.read(Integer.BYTES)).getInt();
        byte[] body = from.read(HubMessage.checkLength(length, (long) size * HubMessage.MAX_BYTES));
        counter.add(Integer.BYTES + body.length);
        return HubMessage.decode(ByteBuffer.wrap(body));
    }

    void write(HubMessage message, HubSocket to) throws IOException {
        byte[] bytes = message.encode();
        counter.add(bytes.length);
        to.write(bytes);
    }
}
