package org.jshmem.topology.hosts;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells whether two names mean one host. No name server is asked, so a long list is read at once, and anywhere.
 *
 * @param localName what the launcher's host calls itself
 */
record HostNames(String localName) {
    private static final String LOCALHOST = "localhost";
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,252}");
    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]{2,45}(%[\\w.-]{1,20})?");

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
    static boolean agree(String one, String other) {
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
                || address(name).filter(HostNames::isOwn).isPresent();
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

    private static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException e) {
            return false;
        }
    }
}
