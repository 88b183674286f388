package org.jshmem.launcher;

import java.util.Optional;
import org.jshmem.mca.OpenMpiNames;

/** The names that mpirun lines give to {@code --mca} and that JSHMEM lacks. */
final class ForeignSettings {
    private ForeignSettings() {}

    /** The setting that a name stands for, which is mostly itself; empty when it is to be ignored. */
    static Optional<String> ownName(String name) {
        return switch (name) {
            case "btl_tcp_if_include" -> Optional.of("spml_tcp_if_include");
            case "btl_tcp_if_exclude" -> Optional.of("spml_tcp_if_exclude");
            case "orte_rsh_agent", "plm_ssh_agent" -> Optional.of("plm_rsh_agent");
            case "plm_ssh_num_concurrent" -> Optional.of("plm_rsh_num_concurrent");
            case "plm_ssh_args" -> Optional.of("plm_rsh_args");
            default -> OpenMpiNames.isAbsent(name) ? Optional.empty() : Optional.of(name);
        };
    }
}
