package org.jshmem.net;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Network interfaces, by name or by subnet: the value of {@code spml_tcp_if_include} or {@code _if_exclude}. */
public record InterfaceList(List<InterfacePattern> entries) {
    private static final int MAX_ENTRIES = 64;

    sealed interface InterfacePattern {
        boolean matches(String device, InetAddress address);
    }

    /** A name; one that ends in {@code *} stands for all that begin so. */
    record InterfaceName(String name) implements InterfacePattern {
        @Override
        public boolean matches(String device, InetAddress address) {
            return name.endsWith("*")
                    ? device.regionMatches(true, 0, name, 0, name.length() - 1)
                    : device.equalsIgnoreCase(name);
        }
    }

    record Subnet(InetAddress base, int bits) implements InterfacePattern {
        @Override
        public boolean matches(String device, InetAddress address) {
            byte[] ours = base.getAddress();
            byte[] theirs = address.getAddress();
            if (ours.length != theirs.length) {
                return false;
            }
            for (int bit = 0; bit < bits; bit++) {
                if (((ours[bit / Byte.SIZE] ^ theirs[bit / Byte.SIZE]) & (0x80 >> (bit % Byte.SIZE))) != 0) {
                    return false;
                }
            }
            return true;
        }
    }

    public static InterfaceList parse(String text) {
        List<InterfacePattern> entries = new ArrayList<>();
        for (String item : text.split(",")) {
            if (!item.isBlank()) {
                entries.add(entry(item.strip()));
            }
        }
        if (entries.size() > MAX_ENTRIES) {
            throw new IllegalArgumentException("expected at most " + MAX_ENTRIES + " interfaces");
        }
        return new InterfaceList(List.copyOf(entries));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The position of the first entry that matches, or -1. */
    int indexOf(String device, InetAddress address) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).matches(device, address)) {
                return i;
            }
        }
        return -1;
    }

    private static InterfacePattern entry(String item) {
        if (Pattern.matches("[A-Za-z][\\w.@-]{0,63}(:\\w{1,15})?\\*?", item)) {
            return new InterfaceName(item);
        }
        String[] parts = item.split("/", -1);
        try {
            InetAddress base = InetAddress.ofLiteral(parts[0]);
            int width = base.getAddress().length * Byte.SIZE;
            int bits = parts.length == 1 ? width : Integer.parseInt(parts[1]);
            // Java reads "10.1" as 10.0.0.1, which is not what its writer means.
            boolean whole = parts[0].contains(":") || parts[0].split("\\.").length == 4;
            if (whole && parts.length <= 2 && bits >= 0 && bits <= width) {
                return new Subnet(base, bits);
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new IllegalArgumentException("expected interface names or subnets, such as eth0,10.1.0.0/16,fd00::/8");
    }
}
