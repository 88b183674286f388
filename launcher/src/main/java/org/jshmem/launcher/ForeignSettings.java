package org.jshmem.launcher;

import java.util.List;
import java.util.Optional;

/** The names that mpirun lines give to {@code --mca} and that JSHMEM lacks. */
final class ForeignSettings {
    /** Open MPI's frameworks and components that have no counterpart here. */
    private static final List<String> ABSENT =
            List.of(("accelerator atomic bml btl ess fs gds grpcomm io iof mpi mpool mtl"
                            + " odls ompi oob opal orte osc oshmem pmix pml prte psec ptl ras rcache routed scoll smsc sshmem"
                            + " coll_adapt coll_fca coll_han coll_hcoll coll_ml coll_sm coll_ucc spml_ucx"
                            + " plm_base_verbose plm_rsh_no_tree_spawn plm_ssh_no_tree_spawn")
                    .split(" "));

    private ForeignSettings() {}

    /** The setting that a name stands for, which is mostly itself; empty when it is to be ignored. */
    static Optional<String> counterpart(String name) {
        return switch (name) {
            case "btl_tcp_if_include" -> Optional.of("spml_tcp_if_include");
            case "btl_tcp_if_exclude" -> Optional.of("spml_tcp_if_exclude");
            case "orte_rsh_agent", "plm_ssh_agent" -> Optional.of("plm_rsh_agent");
            case "plm_ssh_num_concurrent" -> Optional.of("plm_rsh_num_concurrent");
            case "plm_ssh_args" -> Optional.of("plm_rsh_args");
            default ->
                Optional.of(name).filter(_ -> ABSENT.stream().noneMatch(start -> (name + "_").startsWith(start + "_")));
        };
    }
}
