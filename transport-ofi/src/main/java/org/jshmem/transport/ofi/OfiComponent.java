package org.jshmem.transport.ofi;

import java.util.List;
import java.util.Optional;
import org.jshmem.mca.ComponentSelector;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpmlSettings;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;

/** The {@code ofi} component and its settings. Every job loads this class, and most load no other of this module. */
public final class OfiComponent implements TransportComponent, SettingGroup {
    static final Setting<String> PROVIDER = Setting.text(
            "spml_ofi_provider",
            "",
            "The libfabric provider to use, such as verbs, efa, cxi or tcp. Empty means the best one that has RDMA.");
    static final Setting<String> DOMAIN =
            Setting.text("spml_ofi_domain", "", "The device to use, such as mlx5_1. Empty means the provider's first.");
    static final Setting<String> LIBRARY =
            Setting.text("spml_ofi_library", "libfabric.so.1", "The name or path of the libfabric library.");
    static final Setting<Boolean> BASIC_REGISTRATION = Setting.flag(
            "spml_ofi_basic_registration",
            false,
            "Whether to ask the provider for virtual addresses and keys of its own choice (FI_MR_BASIC).");
    private static final Setting<Integer> PRIORITY = Setting.priority("spml", "ofi", 50);

    public OfiComponent() {}

    @Override
    public String name() {
        return "ofi";
    }

    /** It declines unless it is asked for by name, since it loads a native library and does not encrypt. */
    @Override
    public int priority(Settings settings) {
        ComponentSelector list = settings.get(SpmlSettings.FRAMEWORK.selector());
        return !list.excludes() && list.admits(name()) ? settings.get(PRIORITY) : -1;
    }

    @Override
    public Transport open(PeEnvironment me) {
        return OfiTransport.open(me);
    }

    @Override
    public Optional<String> describeHost(Settings settings) {
        try {
            Libfabric library = Libfabric.load(settings, 1);
            return Optional.of("Providers for ofi (libfabric " + library.version() + "): "
                    + Providers.describeAll(library, settings));
        } catch (Fault e) {
            return Optional.of(
                    "Providers for ofi: none. " + String.valueOf(e.getMessage()).replace('\n', ' '));
        }
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PRIORITY, PROVIDER, DOMAIN, LIBRARY, BASIC_REGISTRATION);
    }
}
