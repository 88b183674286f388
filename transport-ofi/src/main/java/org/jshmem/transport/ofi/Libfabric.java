package org.jshmem.transport.ofi;

import static org.jshmem.transport.ofi.NativeCalls.call;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.JobNetwork;

/** The loaded library, and the few functions that it exports. It is never unloaded. */
final class Libfabric {
    /** The version of the interface that this package is written to, 1.11. */
    static final int API_VERSION = (1 << 16) | 11;

    static final int EAGAIN = -11;
    static final int ENOMEM = -12;

    /**
     * Without these, libraries that libfabric loads take over SIGSEGV, which the JVM needs for every
     * NullPointerException, or patch the JVM's memory calls. A cache of registrations would also keep freed pages pinned.
     */
    private static final Map<String, String> REQUIRED_VARIABLES = Map.of(
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1",
            "UCX_ERROR_SIGNALS", "",
            "UCX_MEM_EVENTS", "n",
            "FI_MR_CACHE_MONITOR", "disabled");

    private static final String BUFFER_SIZE_VARIABLE = "FI_OFI_RXM_BUFFER_SIZE";

    /** Guarded by the class. */
    private static boolean variablesAreSet;

    private final SymbolLookup symbols;

    private Libfabric(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Throws a fault that says what to install, if the library cannot be used. The JVM's first call sizes it. */
    @SuppressWarnings("restricted")
    static synchronized Libfabric load(Settings settings, int pes) {
        if (!"Linux".equals(System.getProperty("os.name"))
                || ValueLayout.ADDRESS.byteSize() != Long.BYTES
                || ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw Fault.badInput(
                    "The transport ofi needs 64-bit, little-endian Linux. Take it out of the setting spml.");
        }
        if (!variablesAreSet) {
            variablesAreSet = true;
            setVariables(pes);
        }
        String name = settings.get(OfiComponent.LIBRARY);
        Libfabric library;
        int version;
        try {
            library = new Libfabric(SymbolLookup.libraryLookup(name, Arena.global()));
            version = (int) call(library.function("fi_version"), 0);
        } catch (IllegalArgumentException e) {
            throw unusable("Cannot load libfabric from " + name);
        }
        if (version < API_VERSION) {
            throw unusable(name + " is libfabric " + library.version() + ", which is too old,");
        }
        return library;
    }

    /** The size of the buffers of libfabric's RxM layer, as text. PEs can connect only if theirs are equal. */
    static String bufferSize() {
        return Objects.requireNonNullElse(
                System.getenv(BUFFER_SIZE_VARIABLE), LockedMemory.isScarce() ? "1024" : "16384");
    }

    MemorySegment function(String name) {
        return symbols.find(name).orElseThrow(IllegalArgumentException::new);
    }

    String version() {
        int version = (int) call(function("fi_version"), 0);
        return (version >> 16) + "." + (version & 0xFFFF);
    }

    /** Describes a function's negative result. */
    String describe(long error) {
        return NativeCalls.getString(call(function("fi_strerror"), -error));
    }

    private static void setVariables(int pes) {
        REQUIRED_VARIABLES.forEach((name, value) -> setVariable(name, value, true));
        // With buffers of its usual size, RxM pins 33 MiB.
        setVariable(BUFFER_SIZE_VARIABLE, bufferSize(), false);
        // RxM sizes a pinned queue for this many peers. Its default is too few for a large job, and too many for some
        // devices.
        setVariable("FI_UNIVERSE_SIZE", Integer.toString(Math.max(pes, 16)), false);
        // In microseconds. By default, each step of opening a connection waits for up to 10 ms.
        setVariable("FI_OFI_RXM_CM_PROGRESS_INTERVAL", "1000", false);
    }

    private static void setVariable(String name, String value, boolean overwrite) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    NativeCalls.libc("setenv"),
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    overwrite ? 1 : 0);
        }
    }

    private static Fault unusable(String problem) {
        return new Fault(
                Fault.FaultKind.SYSTEM,
                problem + " on " + JobNetwork.hostName() + ".\nThe transport ofi needs libfabric 1.11 or later. Install"
                        + " it (apt install libfabric1, or dnf install libfabric), or point spml_ofi_library at it.");
    }
}
