package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;
import org.jshmem.net.Sockets;

/** The hub's sockets: accepts connections, and hands the frames of proven ones to the {@link HubState}. */
final class HubServer {
    /** How many unproven connections may wait beyond the two that each PE makes. The oldest gives way. */
    static final int SPARE_CONNECTIONS = 64;

    private final Selector selector = Selector.open();
    private final SequencedSet<HubConnection> unproven = new LinkedHashSet<>();
    private final ServerSocketChannel listener;
    private final JobSecret secret;
    private final Duration silence;
    private final HubState hubState;

    /** Read early, since it takes a descriptor. */
    private final String host = JobNetwork.hostName();

    HubServer(HubListener listening, Duration silence, HubState hubState) throws IOException {
        this.listener = listening.channel();
        this.secret = listening.contact().secret();
        this.silence = silence;
        this.hubState = hubState;
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Serves what happens within the time given, or until {@link #wake}. */
    void serve(long millis) throws IOException {
        selector.select(this::serve, millis);
    }

    /** The only method that another thread may call. */
    void wake() {
        selector.wakeup();
    }

    void close() {
        selector.keys().forEach(key -> Quietly.close(key.channel()));
        Quietly.close(selector);
    }

    private void serve(SelectionKey key) {
        if (key.attachment() instanceof HubConnection connection) {
            if (key.isValid()) {
                serve(connection);
            }
        } else {
            accept();
        }
    }

    private void serve(HubConnection connection) {
        try {
            connection.flush();
            for (HubMessage frame = connection.receive(); frame != null; frame = connection.receive()) {
                hubState.received(connection, frame);
            }
            if (connection.isProven()) {
                unproven.remove(connection);
            }
        } catch (IOException e) {
            connection.close();
            unproven.remove(connection);
            hubState.lost(connection, e);
        }
    }

    private void accept() {
        try {
            SocketChannel channel = listener.accept();
            if (channel != null) {
                greet(channel);
            }
        } catch (IOException e) {
            outOfDescriptors(e);
        }
    }

    private void greet(SocketChannel channel) {
        try {
            Sockets.tune(channel.socket(), silence);
            SelectionKey key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            HubConnection connection = new HubConnection(key, secret);
            key.attach(connection);
            unproven.add(connection);
            if (unproven.size() > 2 * hubState.size() + SPARE_CONNECTIONS) {
                unproven.removeFirst().close();
            }
        } catch (IOException _) {
            // The caller hung up. A PE calls again.
            Quietly.close(channel);
        }
    }

    /** Unproven connections give way, unless even all of their descriptors would not seat the missing PEs. */
    private void outOfDescriptors(IOException cause) {
        int missing = hubState.absent().cardinality();
        if (unproven.size() >= Math.max(missing, 1)) {
            unproven.removeFirst().close();
            return;
        }
        // The call stays queued, and would wake the selector for ever.
        listener.keyFor(selector).interestOps(0);
        if (missing > 0) {
            hubState.end(JobEnding.failure(
                    -1,
                    "The job's hub on " + host + " cannot accept " + missing + " of its " + hubState.size() + " PEs: "
                            + cause.getMessage(),
                    "Raise 'ulimit -n' there: the hub needs up to two descriptors for each PE."));
        }
    }
}
