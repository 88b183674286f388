package org.jshmem.bootstrap.hub;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;
import org.jshmem.net.NetworkSettings;
import org.jshmem.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A PE's connections to its parent and its children in the {@link RelayTree}. They only spare the hub work: a PE that
 * has no parent, or loses it, gets its values from the hub. Endings and liveness never depend on them.
 */
final class RelayNode {
    /** How long parent and child wait for each other at most. */
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);

    private final Settings settings;
    private final HubClient client;
    private final boolean oneHost;
    private volatile @Nullable RelayServer server;
    private volatile @Nullable HubSocket parent;
    private volatile boolean closed;

    RelayNode(Settings settings, HubClient client, HubContact hub) {
        this.settings = settings;
        this.client = client;
        oneHost = hub.addresses().stream().allMatch(InetAddress::isLoopbackAddress);
    }

    /** Listens if this PE has children, and returns where; otherwise nothing. */
    String listen() {
        int children = RelayTree.children(client.rank(), client.size());
        if (children == 0) {
            return "";
        }
        HubListener listener = null;
        try {
            listener = HubListener.on(JobNetwork.of(settings, oneHost), secretOf(client.rank()));
            server = new RelayServer(listener, children, settings, client.counter());
            if (closed) {
                // The job has ended, and that close found no server.
                close();
            }
            return listener.contact().location();
        } catch (IOException | Fault _) {
            if (listener != null) {
                Quietly.close(listener.channel());
            }
            return "";
        }
    }

    /**
     * Calls the parent and admits the children. The result completes when each has succeeded or been given up.
     *
     * @param location what the parent's {@link #listen} returned
     * @param receiver takes the parent's messages
     * @param onLoss runs when no more will come
     */
    CompletableFuture<Void> connect(String location, Consumer<HubMessage> receiver, Runnable onLoss) {
        Deadline deadline = Deadline.after(CONNECT_LIMIT)
                .orEarlier(Deadline.ofLimit(settings.get(NetworkSettings.CONNECT_TIMEOUT)));
        CompletableFuture<Boolean> called = new CompletableFuture<>();
        if (location.isEmpty()) {
            called.complete(false);
        } else {
            Thread.ofPlatform().daemon().name("jshmem-parent").start(() -> {
                try {
                    receiveFromParent(location, deadline, called, receiver);
                } catch (AlteredTrafficException _) {
                    warnOfAlteredTraffic("PE " + RelayTree.parent(client.rank()));
                } catch (IOException | OutOfMemoryError _) {
                    // The hub takes over, and its reader reports a lack of memory that lasts.
                } finally {
                    parent = null;
                    called.complete(false);
                    onLoss.run();
                }
            });
        }
        RelayServer own = server;
        return CompletableFuture.allOf(called, own == null ? called : own.admitUntil(deadline));
    }

    static void warnOfAlteredTraffic(String sender) {
        Log.warn("What " + sender + " sent to a PE on " + JobNetwork.hostName() + " was altered on its way, so the two"
                + " now use the job's hub instead of each other. " + AlteredTrafficException.ADVICE);
    }

    boolean hasParent() {
        return parent != null;
    }

    void forward(HubMessage values) {
        RelayServer own = server;
        if (own != null) {
            own.forward(values);
        }
    }

    void close() {
        closed = true;
        RelayServer own = server;
        if (own != null) {
            own.close();
        }
        HubSocket socket = parent;
        if (socket != null) {
            Quietly.close(socket);
        }
    }

    private void receiveFromParent(
            String location, Deadline deadline, CompletableFuture<Boolean> called, Consumer<HubMessage> receiver)
            throws IOException {
        HubContact contact = HubContact.at(location, secretOf(RelayTree.parent(client.rank())));
        try (HubSocket socket = new HubDialer(settings, deadline).call(contact)) {
            Sockets.tune(socket.socket(), hostTimeout());
            client.write(HubMessage.of(HubMessageKind.WATCH), socket);
            parent = socket;
            called.complete(true);
            while (!closed) {
                receiver.accept(client.read(socket));
            }
        }
    }

    /** A secret for each relay, so that a call that reaches the wrong one fails. */
    private JobSecret secretOf(int relay) {
        return client.secret().derive("relay " + relay);
    }

    private Duration hostTimeout() {
        return settings.get(BootstrapSettings.HOST_TIMEOUT);
    }
}
