package org.jshmem.transport.ofi;

import static org.jshmem.transport.ofi.NativeCalls.call;
import static org.jshmem.transport.ofi.NativeCalls.getInt;
import static org.jshmem.transport.ofi.NativeCalls.getLong;
import static org.jshmem.transport.ofi.NativeCalls.getString;
import static org.jshmem.transport.ofi.NativeCalls.setInt;
import static org.jshmem.transport.ofi.NativeCalls.setLong;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.net.JobNetwork;
import org.jspecify.annotations.Nullable;

/** The answer of {@code fi_getinfo}: the providers that can do what this transport needs, the best first. */
final class Providers implements AutoCloseable {
    /** These move bytes through the kernel's sockets, and need no RDMA device. */
    private static final Set<String> OVER_SOCKETS = Set.of("tcp", "net", "sockets", "udp");

    /** These reach no other host, and leave files in /dev/shm. */
    private static final Set<String> WITHIN_HOST = Set.of("shm", "sm2");

    // Byte offsets in struct fi_info, and in the structs that it points to.
    private static final int INFO_CAPS = 8;
    private static final int INFO_MODE = 16;
    private static final int INFO_TX = 72;
    private static final int INFO_RX = 80;
    private static final int INFO_ENDPOINT = 88;
    private static final int INFO_DOMAIN = 96;
    private static final int INFO_FABRIC = 104;
    private static final int TX_RX_MESSAGE_ORDER = 24;
    private static final int TX_INJECT_SIZE = 40;
    private static final int ENDPOINT_MAX_MESSAGE = 16;
    private static final int DOMAIN_NAME = 8;
    private static final int DOMAIN_THREADING = 16;
    private static final int DOMAIN_RESOURCES = 28;
    private static final int DOMAIN_MR_MODE = 36;
    private static final int DOMAIN_KEY_SIZE = 40;
    private static final int FABRIC_PROVIDER = 16;

    private static final long FI_MSG = 1L << 1;
    private static final long FI_RMA = 1L << 2;
    private static final long FI_CONTEXT2 = 1L << 52;
    private static final long FI_SOURCE = 1L << 57;
    private static final long FI_CONTEXT = 1L << 59;
    private static final long FI_ORDER_SAS = 1L << 8;
    private static final int FI_EP_RDM = 3;
    private static final int FI_THREAD_DOMAIN = 3;
    private static final int FI_RM_ENABLED = 2;
    private static final int FI_MR_BASIC = 1;
    private static final int FI_MR_LOCAL = 1 << 2;
    private static final int FI_MR_VIRT_ADDR = 1 << 4;
    private static final int FI_MR_ALLOCATED = 1 << 5;
    private static final int FI_MR_PROV_KEY = 1 << 6;
    private static final int FI_MR_ENDPOINT = 1 << 9;

    /** One provider on one device. Its {@code fi_info} lives until the list is closed. */
    record Provider(long info) {
        /** Such as "verbs;ofi_rxm", where the second part is a layer that libfabric has put on top. */
        String name() {
            return getString(getLong(fabricAttributes() + FABRIC_PROVIDER));
        }

        String coreName() {
            return core(name());
        }

        String domain() {
            return getString(getLong(getLong(info + INFO_DOMAIN) + DOMAIN_NAME));
        }

        boolean usesSockets() {
            return OVER_SOCKETS.contains(coreName());
        }

        long fabricAttributes() {
            return getLong(info + INFO_FABRIC);
        }

        long injectBytes() {
            return getLong(getLong(info + INFO_TX) + TX_INJECT_SIZE);
        }

        long maxTransferBytes() {
            long unsigned = getLong(getLong(info + INFO_ENDPOINT) + ENDPOINT_MAX_MESSAGE);
            return unsigned < 0 ? Long.MAX_VALUE : unsigned;
        }

        /** The bits that a key may have. */
        long keyMask() {
            long bytes = getLong(getLong(info + INFO_DOMAIN) + DOMAIN_KEY_SIZE);
            return bytes >= Long.BYTES ? Long.MAX_VALUE : (1L << (bytes * Byte.SIZE)) - 1;
        }

        /** Whether peers name memory by its virtual address, and not by its offset in a registration. */
        boolean usesVirtualAddresses() {
            return hasMode(FI_MR_BASIC | FI_MR_VIRT_ADDR);
        }

        boolean bindsMemoryToEndpoint() {
            return hasMode(FI_MR_ENDPOINT);
        }

        private boolean hasMode(int bits) {
            return (getInt(getLong(info + INFO_DOMAIN) + DOMAIN_MR_MODE) & bits) != 0;
        }
    }

    private final Libfabric library;
    private final long first;

    /**
     * Asks the library.
     *
     * @param name the only provider to consider, or empty
     * @param address the local IP address to listen on, if the provider is to use one
     */
    private Providers(Libfabric library, Settings settings, String name, @Nullable String address) {
        this.library = library;
        long hints = hints(library, name, settings.get(OfiComponent.BASIC_REGISTRATION));
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            long node = address == null ? 0 : arena.allocateFrom(address).address();
            long flags = address == null ? 0 : FI_SOURCE;
            int error =
                    (int) call(library.function("fi_getinfo"), Libfabric.API_VERSION, node, 0, flags, hints, result);
            this.first = error == 0 ? getLong(result) : 0;
        } finally {
            call(library.function("fi_freeinfo"), hints);
        }
    }

    /** Those that the setting admits. One that uses sockets listens where the TCP transport would. */
    static Providers admitted(Libfabric library, Settings settings, boolean oneHost) {
        String name = settings.get(OfiComponent.PROVIDER);
        String address = OVER_SOCKETS.contains(core(name))
                ? JobNetwork.of(settings, oneHost).addresses().getFirst().getHostAddress()
                : null;
        return new Providers(library, settings, name, address);
    }

    /** All of this host's, as in "verbs (mlx5_0, mlx5_1), tcp (eth0, lo; no RDMA)". */
    static String describeAll(Libfabric library, Settings settings) {
        try (Providers providers = new Providers(library, settings, "", null)) {
            List<Provider> all = providers.list();
            return all.isEmpty()
                    ? "none"
                    : all.stream()
                            .map(Provider::coreName)
                            .distinct()
                            .map(name -> describe(name, all))
                            .collect(Collectors.joining(", "));
        }
    }

    /** The best one. A provider over sockets must be named, since the TCP transport is faster, and encrypts. */
    Provider choose(Settings settings) {
        String name = settings.get(OfiComponent.PROVIDER);
        String domain = settings.get(OfiComponent.DOMAIN);
        return list().stream()
                .filter(provider ->
                        !provider.usesSockets() || provider.coreName().equals(core(name)))
                .filter(provider -> domain.isEmpty() || domain.equals(provider.domain()))
                .findFirst()
                .orElseThrow(() -> Fault.badInput("libfabric " + library.version() + " on " + JobNetwork.hostName()
                        + " has no " + (name.isEmpty() ? "provider for RDMA" : "usable provider " + quoted(name))
                        + (domain.isEmpty() ? "" : " with the device " + quoted(domain)) + ". It has: "
                        + describeAll(library, settings)
                        + ".\nInstall the driver of the RDMA device (apt install ibverbs-providers), or choose among"
                        + " those with spml_ofi_provider and spml_ofi_domain, or take ofi out of the setting spml."));
    }

    @Override
    public void close() {
        call(library.function("fi_freeinfo"), first);
    }

    private List<Provider> list() {
        List<Provider> all = new ArrayList<>();
        for (long info = first; info != 0; info = getLong(info)) {
            all.add(new Provider(info));
        }
        all.removeIf(provider -> WITHIN_HOST.contains(provider.coreName()));
        return all;
    }

    private static String describe(String name, List<Provider> all) {
        Set<String> domains = all.stream()
                .filter(provider -> provider.coreName().equals(name))
                .map(Provider::domain)
                .collect(Collectors.toCollection(TreeSet::new));
        return name + " (" + String.join(", ", domains) + (OVER_SOCKETS.contains(name) ? "; no RDMA)" : ")");
    }

    private static String core(String name) {
        return name.split(";", -1)[0].toLowerCase(Locale.ROOT);
    }

    private static String quoted(String text) {
        return "'" + TextFile.excerpt(text) + "'";
    }

    /** The library allocates them, since its structs grow from version to version. */
    private static long hints(Libfabric library, String name, boolean basicRegistration) {
        long hints = call(library.function("fi_dupinfo"), 0);
        setLong(hints + INFO_CAPS, FI_MSG | FI_RMA);
        setLong(hints + INFO_MODE, FI_CONTEXT | FI_CONTEXT2);
        setInt(getLong(hints + INFO_ENDPOINT), FI_EP_RDM);
        // Messages then take receive buffers in order, so those that complete early cannot starve the one that is due.
        setLong(getLong(hints + INFO_TX) + TX_RX_MESSAGE_ORDER, FI_ORDER_SAS);
        setLong(getLong(hints + INFO_RX) + TX_RX_MESSAGE_ORDER, FI_ORDER_SAS);
        long domain = getLong(hints + INFO_DOMAIN);
        setInt(domain + DOMAIN_THREADING, FI_THREAD_DOMAIN);
        setInt(domain + DOMAIN_RESOURCES, FI_RM_ENABLED);
        setInt(
                domain + DOMAIN_MR_MODE,
                basicRegistration
                        ? FI_MR_BASIC
                        : FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT);
        if (!name.isEmpty()) {
            setLong(getLong(hints + INFO_FABRIC) + FABRIC_PROVIDER, NativeCalls.duplicate(name));
        }
        return hints;
    }
}
