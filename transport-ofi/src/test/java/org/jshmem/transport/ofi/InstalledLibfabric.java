package org.jshmem.transport.ofi;

import static org.junit.jupiter.api.Assumptions.abort;

import java.util.Map;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;

/** Skips a test on a machine without the library. */
final class InstalledLibfabric {
    private InstalledLibfabric() {}

    /** An endpoint of the tcp provider that belongs to no job. */
    static Fabric openOnLoopback() {
        Libfabric library = assume();
        Settings settings = Settings.of(Map.of("spml_ofi_provider", "tcp"));
        try (Providers providers = Providers.admitted(library, settings, true)) {
            return new Fabric(library, providers.choose(settings), 1);
        }
    }

    static Libfabric assume() {
        try {
            return Libfabric.load(Settings.of(Map.of()), 1);
        } catch (Fault e) {
            return abort("run .ci/install-libfabric first");
        }
    }
}
