package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.Shmem;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which people ask Slurm for nodes. */
@OnCluster
class SlurmTest {
    /** Prints its arguments, its rank, the job's size and some variables of its step. */
    public static final class StepProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> System.out.println(String.join(" ", args) + " " + shmem.myPe() + "/" + shmem.nPes()
                    + " cpus=" + System.getenv("SLURM_CPUS_ON_NODE") + " each=" + System.getenv("SRUN_CPUS_PER_TASK")));
        }
    }

    @Test
    void aHelperGetsItsWholeNodeUnderAnyOfItsNames(Cluster cluster) {
        Command command = Command.jshmem("run", "--host", "n2.example.org")
                .program(StepProgram.class, "pe")
                .under("salloc", "--quiet", "--nodes=3", "--ntasks-per-node=2", "--cpus-per-task=1")
                .env("SRUN_CPUS_PER_TASK", "1");
        assertThat(cluster.on("head", command).run().expectSuccess().outLines())
                .containsExactlyInAnyOrder("pe 0/2 cpus=2 each=1", "pe 1/2 cpus=2 each=1");
    }

    /** Prints the GPUs of its step. */
    public static final class GpuProgram {
        public static void main(String[] args) {
            Shmem.run(_ -> System.out.println(System.getenv("SLURM_STEP_GPUS")));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--gpus=4 --ntasks-per-node=2",
                "--gpus-per-task=1 --ntasks-per-node=2",
                "--gpus-per-node=2 --ntasks-per-gpu=1"
            })
    void aHelperGetsAllTheGpusThatTheJobHasOnItsNode(String request, Cluster cluster) {
        Command command = Command.jshmem("run", "-n", "2", "--map-by", "node")
                .program(GpuProgram.class)
                .under(("salloc --quiet --nodes=2 " + request).split(" "));
        assertThat(cluster.on("head", command).run().expectSuccess().outLines()).containsExactly("0,1", "0,1");
    }

    @Test
    void aBatchJobNeedsNoExportedVariables(Cluster cluster) {
        String submit = """
                { echo '#!/bin/bash'; declare -p JSHMEM_CLASSPATH 2>/dev/null; printf '%q ' "$@"; } >batch.sh
                sbatch --quiet --wait --export=NONE --nodes=2 --ntasks-per-node=1 --output=batch.out batch.sh
                cat batch.out""";
        Command command = Command.jshmemOnClassPath("run")
                .program(StepProgram.class, "pe")
                .under("bash", "-c", submit, "bash");
        assertThat(cluster.on("head", command).run().out()).contains("pe 0/2", "pe 1/2");
    }

    @Test
    void aJvmTypedIntoAnInteractiveShellWaitsForNobody(Cluster cluster) {
        String session = """
                printf '%q ' exec "$@" >pe.sh; echo '"$@"' >>pe.sh
                for mpi in none pmi2; do
                  echo "bash pe.sh typed-$mpi; srun --overlap bash pe.sh inner-$mpi </dev/null; exit" >typed.sh
                  SHELL=/bin/bash script -qec "srun --mpi=$mpi -n2 --pty bash --norc" /dev/null <typed.sh
                done
                script -qec "srun -n2 --pty bash pe.sh task" /dev/null </dev/null""";
        Command command = Command.java("-Dbootstrap_join_timeout=20s", StepProgram.class.getName())
                .under("bash", "-c", session, "bash");
        assertThat(cluster.on("head", command).run().out())
                .contains("typed-none 0/1", "typed-pmi2 0/1", "inner-none 1/2", "inner-pmi2 1/2", "task 0/2");
    }
}
