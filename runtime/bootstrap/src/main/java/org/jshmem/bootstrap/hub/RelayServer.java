package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.mca.Settings;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.Deadline;

/**
 * Passes the values of exchanges on to a PE's children in the {@link RelayTree}. It never fails the job: whatever goes
 * wrong, it hangs up, and the children turn to the hub.
 */
final class RelayServer implements HubServer.ConnectionHandler {
    private final Queue<byte[]> unsent = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Boolean> portReleased = new CompletableFuture<>();
    private final HubServer server;
    private final int expected;
    private volatile Deadline admissionEnd = Deadline.NEVER;
    private volatile boolean closed;
    // Only the server's thread touches this.
    private final Set<HubConnection> children = new HashSet<>();

    RelayServer(HubListener listener, int expected, Settings settings, HubMessageCounter counter) throws IOException {
        this.expected = expected;
        server = new HubServer(listener, settings, this, counter);
        Thread.ofPlatform().daemon().name("jshmem-relay").start(this::serve);
    }

    /** Completes once all children have come or time is up. The port is then free for a transport. */
    CompletableFuture<Boolean> admitUntil(Deadline end) {
        admissionEnd = end;
        server.wake();
        return portReleased;
    }

    void forward(HubMessage values) {
        if (!closed) {
            unsent.add(values.encode());
            server.wake();
        }
    }

    void close() {
        closed = true;
        server.wake();
    }

    @Override
    public int size() {
        return expected;
    }

    @Override
    public int missing() {
        return expected - children.size();
    }

    @Override
    public void received(HubConnection connection, HubMessage message) throws ProtocolException {
        // A late child may have missed values.
        if (message.kind() != HubMessageKind.WATCH || portReleased.isDone()) {
            throw new ProtocolException(message.kind() + " from a child");
        }
        children.add(connection);
    }

    @Override
    public void lost(HubConnection connection, IOException cause) {
        children.remove(connection);
        if (cause instanceof AlteredTrafficException) {
            RelayNode.warnOfAlteredTraffic("a PE at " + connection.peer().getHostAddress());
        }
    }

    @Override
    public void cannotAccept(IOException cause) {
        closed = true;
    }

    private void serve() {
        try {
            while (!closed && missing() > 0 && !admissionEnd.hasPassed()) {
                server.serve(admissionEnd.millisLeft());
            }
            server.stopListening();
            portReleased.complete(true);
            while (!closed) {
                for (byte[] values = unsent.poll(); values != null; values = unsent.poll()) {
                    for (HubConnection child : children) {
                        child.send(values);
                    }
                }
                server.serve(Deadline.NEVER.millisLeft());
            }
        } catch (IOException _) {
            // The children see their connections close.
        } finally {
            closed = true;
            server.close();
            portReleased.complete(false);
        }
    }
}
