package org.jshmem.bootstrap.hub;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.BlockingSocketIo;
import org.jshmem.net.Deadline;
import org.jshmem.net.EncryptionMode;
import org.jshmem.net.Handshake;
import org.jshmem.net.Handshake.PeerHello;
import org.jshmem.net.Handshake.Service;
import org.jshmem.net.NetworkSettings;
import org.jshmem.net.SocketIo;
import org.jshmem.net.Sockets;
import org.jspecify.annotations.Nullable;

/** Calls a hub at each of its addresses in turn, more patiently in each round, and remembers why calls failed. */
public final class HubDialer {
    private static final int FIRST_PATIENCE_MILLIS = 1000;
    private static final int MAX_PATIENCE_MILLIS = 16_000;

    private final Map<String, String> failures = new LinkedHashMap<>();
    private final EncryptionMode encryption;
    private final Deadline deadline;
    private int patienceMillis = FIRST_PATIENCE_MILLIS;
    private boolean timedOut;

    public HubDialer(Settings settings, Deadline deadline) {
        this.encryption = settings.get(NetworkSettings.ENCRYPT);
        this.deadline = deadline;
    }

    /** An authenticated connection, or null when one round over the addresses gives none. */
    @Nullable
    public HubSocket tryEach(HubContact contact) {
        timedOut = false;
        for (InetAddress address : contact.addresses()) {
            // Direct, whatever proxy the user's program has set for itself.
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                socket.connect(new InetSocketAddress(address, contact.port()), connectTimeoutMillis());
                socket.setSoTimeout(connectTimeoutMillis());
                SocketIo plain = new BlockingSocketIo(socket);
                Handshake handshake = new Handshake(Service.HUB, contact.secret(), encryption, address, plain);
                authenticate(handshake);
                socket.setSoTimeout(0);
                return new HubSocket(socket, handshake.protect(plain));
            } catch (IOException e) {
                Quietly.close(socket);
                timedOut |= e instanceof SocketTimeoutException;
                failures.put(Sockets.describe(address, contact.port()), String.valueOf(e.getMessage()));
            }
        }
        if (timedOut) {
            patienceMillis = Math.min(2 * patienceMillis, MAX_PATIENCE_MILLIS);
        }
        return null;
    }

    /** Calls a hub that is known to have been listening: only silence is worth many more rounds. */
    HubSocket call(HubContact contact) throws IOException {
        int refusals = 0;
        do {
            HubSocket socket = tryEach(contact);
            if (socket != null) {
                return socket;
            }
            refusals += timedOut ? 0 : 1;
        } while (refusals < 3 && pause());
        throw new IOException(describeFailures());
    }

    /** Waits a little before another round, and says whether there is time for one. */
    public boolean pause() {
        JvmExit.sleep(Duration.ofMillis(50));
        return !deadline.hasPassed();
    }

    /** Each address tried, with its last failure. */
    public String describeFailures() {
        StringJoiner text = new StringJoiner(", ", "tried ", "").setEmptyValue("");
        failures.forEach((address, why) -> text.add(address + " (" + why + ")"));
        return text.toString();
    }

    private static void authenticate(Handshake handshake) throws IOException {
        try {
            while (!handshake.call(PeerHello.NONE)) {
                // Each turn blocks until more of a message has come.
            }
        } catch (EOFException _) {
            throw new ProtocolException(
                    handshake.isGreeted() ? "it has another secret" : "another program answers there");
        }
    }

    private int connectTimeoutMillis() {
        return Math.min(patienceMillis, Math.max(FIRST_PATIENCE_MILLIS, deadline.millisLeft()));
    }
}
