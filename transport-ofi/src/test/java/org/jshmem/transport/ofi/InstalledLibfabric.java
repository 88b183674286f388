package org.jshmem.transport.ofi;

import static org.junit.jupiter.api.Assumptions.abort;

import java.util.Map;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;

/** Skips a test on a machine without the library. */
final class InstalledLibfabric {
    private InstalledLibfabric() {}

    static Libfabric assume() {
        try {
            return Libfabric.load(Settings.of(Map.of()));
        } catch (Fault e) {
            return abort("run .ci/install-libfabric first");
        }
    }
}
