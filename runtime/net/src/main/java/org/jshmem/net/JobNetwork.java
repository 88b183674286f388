package org.jshmem.net;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/** Where every listener of a job listens, and which addresses it advertises. */
public final class JobNetwork {
    private static final int BACKLOG = 4096;
    private static final int MAX_ADDRESSES = 8;

    private final List<InetAddress> addresses;
    private final PortRange ports;
    private final Duration connectTimeout;

    private JobNetwork(Settings settings, List<InetAddress> addresses) {
        this.addresses = addresses;
        ports = settings.get(NetworkSettings.PORT_RANGE);
        Duration limit = settings.get(NetworkSettings.CONNECT_TIMEOUT);
        connectTimeout = limit.isZero() ? Duration.ofDays(365) : limit;
    }

    /** A job on one host stays on loopback. */
    public static JobNetwork of(Settings settings, boolean oneHost) {
        if (!settings.get(NetworkSettings.IF_INCLUDE).isEmpty()
                && !settings.get(NetworkSettings.IF_EXCLUDE).isEmpty()) {
            throw Fault.badInput("Both spml_tcp_if_include (from " + settings.origin(NetworkSettings.IF_INCLUDE)
                    + ") and spml_tcp_if_exclude (from " + settings.origin(NetworkSettings.IF_EXCLUDE)
                    + ") are set. Keep one of them.");
        }
        return new JobNetwork(
                settings, oneHost ? List.of(InetAddress.getLoopbackAddress()) : choose(settings, LocalAddress.all()));
    }

    /** The addresses that the settings admit: in the order of the include list, then the likeliest first. */
    static List<InetAddress> choose(Settings settings, List<LocalAddress> present) {
        InterfaceList include = settings.get(NetworkSettings.IF_INCLUDE);
        InterfaceList exclude = settings.get(NetworkSettings.IF_EXCLUDE);
        // A host with nothing but loopback can still run a job whose starter does not say that it is on one host.
        boolean isolated = present.stream().allMatch(local -> local.address().isLoopbackAddress());
        List<InetAddress> chosen = present.stream()
                .filter(local -> include.isEmpty()
                        ? exclude.indexOf(local.device(), local.address()) < 0
                                && (isolated || !local.address().isLoopbackAddress())
                        : include.indexOf(local.device(), local.address()) >= 0)
                .sorted(Comparator.<LocalAddress>comparingInt(local -> include.indexOf(local.device(), local.address()))
                        .thenComparingInt(LocalAddress::preferenceOrder))
                .map(LocalAddress::address)
                .distinct()
                .limit(MAX_ADDRESSES)
                .toList();
        if (chosen.isEmpty()) {
            var culprit = include.isEmpty() ? NetworkSettings.IF_EXCLUDE : NetworkSettings.IF_INCLUDE;
            throw Fault.badInput(culprit.name() + "=" + settings.text(culprit) + " (from " + settings.origin(culprit)
                    + ") leaves no address on " + hostName() + ", which has " + present + ".");
        }
        return chosen;
    }

    /** A new listener, in blocking mode. With several addresses to serve, it listens on all of the host's. */
    public ServerSocketChannel listen() {
        // A random start keeps a host's PEs from all racing for the same port.
        int start = ThreadLocalRandom.current().nextInt(ports.count());
        InetAddress address = addresses.size() == 1 ? addresses.getFirst() : null;
        for (int tried = 1; ; tried++) {
            try {
                return bind(address, ports.first() + (start + tried) % ports.count());
            } catch (IOException e) {
                if (!(e instanceof BindException) || tried == ports.count()) {
                    throw new Fault(Fault.FaultKind.SYSTEM, cannotListen(e), e);
                }
            }
        }
    }

    /** The addresses that peers may try, the likeliest first. */
    public List<InetAddress> addresses() {
        return addresses;
    }

    /** How long a peer may stay unreachable before that is reported. */
    public Duration connectTimeout() {
        return connectTimeout;
    }

    /** Listens on one address, or on all when it is null. */
    public static ServerSocketChannel bind(@Nullable InetAddress address, int port) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            return channel.bind(new InetSocketAddress(address, port), BACKLOG);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private String cannotListen(IOException cause) {
        return cause instanceof BindException && ports.first() != 0
                ? "No port of spml_tcp_port_range=" + ports + " is free on " + hostName() + " (" + cause.getMessage()
                        + "). Widen it: a job needs one port for each PE on a host, and one more."
                : "Cannot listen for peers on " + hostName() + ": " + cause.getMessage() + ". Is 'ulimit -n' too low?";
    }

    /** Asks no name server, which may take seconds. */
    public static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return System.getenv().getOrDefault("HOSTNAME", "localhost");
        }
    }
}
