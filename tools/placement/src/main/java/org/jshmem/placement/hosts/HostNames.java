package org.jshmem.placement.hosts;

import static java.util.stream.Collectors.toSet;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether two names mean one host. No name server is asked, so a long list is read at once, and anywhere. */
final class HostNames {
    private static final String LOCALHOST = "localhost";
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,252}");
    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]{2,45}(%[\\w.-]{1,20})?");

    private final String localName;
    /** Listed when the first address turns up, since most lists have none. */
    private @Nullable Set<InetAddress> ownAddresses;

    HostNames(String localName) {
        this.localName = localName;
    }

    /** What the launcher's host calls itself. */
    String localName() {
        return localName;
    }

    static boolean isValid(String name) {
        return NAME.matcher(name).matches() || isIpv6(name);
    }

    static boolean isIpv6(String name) {
        return name.contains(":") && address(name).isPresent();
    }

    static String withoutDomain(String name) {
        int dot = name.indexOf('.');
        return dot < 0 || address(name).isPresent() ? name : name.substring(0, dot);
    }

    /** Whether two names agree, as far as both give a domain. */
    private static boolean agree(String one, String other) {
        return one.equalsIgnoreCase(other)
                || one.equalsIgnoreCase(withoutDomain(other))
                || other.equalsIgnoreCase(withoutDomain(one));
    }

    /** Equal for all names that may mean one host. */
    String key(String name) {
        return isLocal(name) ? LOCALHOST : withoutDomain(name).toLowerCase(Locale.ROOT);
    }

    boolean isLocal(String name) {
        return agree(name, LOCALHOST)
                || agree(name, localName)
                || address(name).filter(this::isOwn).isPresent();
    }

    private static Optional<InetAddress> address(String name) {
        if (!(name.contains(":") ? IPV6 : IPV4).matcher(name).matches()) {
            return Optional.empty();
        }
        try {
            // The zone names an interface of whichever host uses the address.
            return Optional.of(InetAddress.ofLiteral(name.split("%")[0]));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private boolean isOwn(InetAddress address) {
        if (ownAddresses == null) {
            try {
                ownAddresses = NetworkInterface.networkInterfaces()
                        .flatMap(NetworkInterface::inetAddresses)
                        .collect(toSet());
            } catch (SocketException e) {
                ownAddresses = Set.of();
            }
        }
        return address.isLoopbackAddress() || ownAddresses.contains(address);
    }
}
