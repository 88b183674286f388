package org.jshmem.tests.cluster;

import org.jshmem.tests.harness.Command;

/**
 * The outside starters, as docs/guides/clusters.md runs them. Without {@code --quiet}, srun would say so on stderr when
 * it waits for a node that an earlier test took down.
 */
enum ClusterStarter {
    SRUN_PMI2("pmi", "srun --quiet --mpi=pmi2 --nodes=3 --ntasks-per-node=%d"),
    SRUN("rendezvous", "srun --quiet --mpi=none --nodes=3 --ntasks-per-node=%d"),
    HYDRA("pmi", "mpiexec.hydra -hosts n1,n2,n3 -ppn %d -n %d"),
    HYDRA_PORT("pmi", "mpiexec.hydra -pmi-port -hosts n1,n2,n3 -ppn %d -n %d"),
    MPIRUN("rendezvous", "mpirun.openmpi --allow-run-as-root --host n1:%1$d,n2:%1$d,n3:%1$d --bind-to none");

    /** The bootstrap component that should serve it. */
    final String component;

    private final String command;

    ClusterStarter(String component, String command) {
        this.component = component;
        this.command = command;
    }

    /** Starts plain JVMs on the three hosts. */
    Command java(Cluster cluster, int perHost, String... args) {
        return start(cluster, perHost, Command.java(args));
    }

    Command start(Cluster cluster, int perHost, Command program) {
        String[] words = command.formatted(perHost, 3 * perHost).split(" ");
        return cluster.on("head", program.under(words));
    }
}
