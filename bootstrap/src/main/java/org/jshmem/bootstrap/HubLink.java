package org.jshmem.bootstrap;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jshmem.bootstrap.Frame.Kind;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Quietly;
import org.jshmem.mca.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A PE's connection to its hub. Across hosts there is a second one, the lifeline, on which nothing is ever sent: the
 * kernel probes only a connection that has no data in flight.
 */
final class HubLink {
    static final String CUT_OFF = "A host is down or cut off. bootstrap_host_timeout sets how long one may be silent.";

    private final int rank;
    private final int size;
    private final Socket socket;
    private final @Nullable Socket lifeline;
    private final DataInputStream in;
    private final Secret secret;

    /** Takes a seat at the hub, over a proven connection. */
    HubLink(Settings settings, int rank, int size, Contact contact, Socket socket) throws IOException {
        this.rank = rank;
        this.size = size;
        this.socket = socket;
        Duration silence = settings.get(BootstrapSettings.HOST_TIMEOUT);
        Sockets.tune(socket, silence);
        in = new DataInputStream(socket.getInputStream());
        if (socket.getInetAddress().isLoopbackAddress()) {
            lifeline = null;
        } else {
            Contact same = new Contact(List.of(socket.getInetAddress()), contact.port(), contact.secret());
            lifeline = new Dialer(Deadline.ofLimit(settings.get(BootstrapSettings.CONNECT_TIMEOUT))).call(same);
            Sockets.tune(lifeline, silence);
            lifeline.getOutputStream().write(new Frame(Kind.WATCH, rank, 0, List.of()).encode());
        }
        join();
        Frame reply = receive();
        if (reply.kind() != Kind.WELCOME) {
            close();
            throw Fault.badInput("PE " + rank + " cannot join the job: " + String.join(" ", reply.texts())
                    + ". Give each process its own rank and the same size; a JVM that a PE starts for other work"
                    + " needs -Dbootstrap=threads.");
        }
        secret = contact.secret().derive(reply.text());
    }

    /** Joins a hub that is known to be listening. */
    static HubLink open(Settings settings, int rank, int size, Contact contact, String hubName) {
        try {
            Dialer dialer = new Dialer(Deadline.ofLimit(settings.get(BootstrapSettings.CONNECT_TIMEOUT)));
            return new HubLink(settings, rank, size, contact, dialer.call(contact));
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.SYSTEM,
                    name(rank) + " cannot reach " + hubName + ": " + e.getMessage() + ". If it still runs, choose a"
                            + " network with spml_tcp_if_include, or open ports with spml_tcp_port_range.",
                    e);
        }
    }

    /** This PE, as messages name it. */
    static String name(int rank) {
        return "PE " + rank + " (" + hostName() + ")";
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    /** Unique to this job, even when users give the same secret to many. */
    Secret secret() {
        return secret;
    }

    void join() {
        send(new Frame(Kind.JOIN, rank, size, List.of(hostName())));
    }

    /** A failure to send is left for the reader to find. */
    synchronized void send(Frame frame) {
        // On a virtual thread, a pending interrupt would close the socket.
        boolean interrupted = Thread.interrupted();
        try {
            socket.getOutputStream().write(frame.encode());
        } catch (IOException _) {
            // The reader reports it, after any last words of the hub.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Hands over frames from now on, and at last the reason why no more come; perhaps twice.
     *
     * @param onError takes a failure of this JVM's own, such as a lack of memory
     */
    void listen(Consumer<Frame> receiver, Consumer<IOException> onLoss, Consumer<Throwable> onError) {
        Thread.ofPlatform().daemon().name("jshmem-job").start(() -> {
            try {
                while (true) {
                    receiver.accept(receive());
                }
            } catch (IOException e) {
                onLoss.accept(e);
            } catch (RuntimeException | Error e) {
                onError.accept(e);
            }
        });
        Socket watched = lifeline;
        if (watched != null) {
            Thread.ofPlatform().daemon().name("jshmem-lifeline").start(() -> {
                try {
                    // An orderly close is left to the other thread, which first reads the hub's last words.
                    var _ = watched.getInputStream().read();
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

    private Frame receive() throws IOException {
        byte[] body = new byte[Frame.checkLength(in.readInt(), (long) size * Frame.MAX_BYTES)];
        in.readFully(body);
        return Frame.decode(ByteBuffer.wrap(body));
    }

    /** Asks no name server, which may take seconds. */
    static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return System.getenv().getOrDefault("HOSTNAME", "localhost");
        }
    }
}
