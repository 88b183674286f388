package org.jshmem.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jshmem.mca.errors.Fault;

/** One address of this host, and the interface that has it. */
record LocalAddress(String device, InetAddress address) {
    /** Bridges for containers and virtual machines, which often have the same address on every host. */
    private static final List<String> HOST_PRIVATE =
            List.of("docker", "br-", "virbr", "cni", "podman", "lxcbr", "lxdbr", "vboxnet", "vmnet");

    /** The addresses of interfaces that are up, but for link-local IPv6 ones, which mean nothing to another host. */
    static List<LocalAddress> all() {
        List<LocalAddress> found = new ArrayList<>();
        try {
            for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                for (InetAddress address : Collections.list(device.getInetAddresses())) {
                    if (device.isUp() && (address instanceof Inet4Address || !address.isLinkLocalAddress())) {
                        // Without the scope, which names an interface of this host.
                        found.add(new LocalAddress(device.getName(), InetAddress.getByAddress(address.getAddress())));
                    }
                }
            }
        } catch (IOException e) {
            throw new Fault(Fault.FaultKind.SYSTEM, "Cannot list this host's network interfaces: " + e.getMessage(), e);
        }
        // Java lists the newest first.
        return found.reversed();
    }

    /** Lower for an address that other hosts are likelier to reach. */
    int preferenceOrder() {
        boolean hostPrivate =
                address.isLinkLocalAddress() || HOST_PRIVATE.stream().anyMatch(device::startsWith);
        return (hostPrivate ? 2 : 0) + (address instanceof Inet4Address ? 0 : 1);
    }

    @Override
    public String toString() {
        return device + " " + address.getHostAddress();
    }
}
