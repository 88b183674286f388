package org.jshmem.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jshmem.mca.Settings;
import org.jshmem.placement.hosts.JobHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteStartCommandTest {
    private static final JobHost HOST = new JobHost(
            "n1", "n1", false, OptionalInt.empty(), OptionalInt.empty(), Optional.of("me"), OptionalInt.of(2222));
    private static final Map<String, String> IN_SLURM = Map.of("SLURM_JOB_ID", "7");

    @Test
    void sshGetsItsOptionsTheUserThePortAndOneQuotedCommand() {
        Settings settings =
                Settings.of(Map.of("plm_rsh_args", "-F 'my config'", "plm_launch_agent", "/it's here/jshmem"));
        List<String> command = RemoteStartCommand.command(HOST, settings, Map.of());

        assertThat(command)
                .startsWith("ssh", "-F", "my config", "-l", "me", "-p", "2222", "n1")
                .hasSize(9);
        assertThat(command.getLast()).endsWith(" '/it'\\''s here/jshmem' 'helper'");
    }

    @Test
    void sshOutlivesControlCAndSigusr1(@TempDir Path folder) throws IOException, InterruptedException {
        Path ssh = Files.createSymbolicLink(folder.resolve("ssh"), Path.of("/bin/sh"));
        List<String> command = RemoteStartCommand.withoutHarmfulSignalsOrVariables(
                List.of(ssh.toString(), "-c", "kill -s INT $$; kill -s USR1 $$; exit 7"), Map.of());

        assertThat(new ProcessBuilder(command).start().waitFor()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"bin/lx/qrsh, PE_HOSTFILE, -inherit -V n1", "blaunch, LSB_JOBID, n1"})
    void aSchedulersOwnShellReplacesSsh(String tool, String variable, String words, @TempDir Path root)
            throws IOException {
        Map<String, String> job =
                Map.of(variable, "1", "SGE_ROOT", root.toString(), "ARC", "lx", "LSF_BINDIR", root.toString());
        assertThat(RemoteStartCommand.command(HOST, Settings.of(Map.of()), job)).startsWith("ssh");

        Files.createDirectories(root.resolve("bin/lx"));
        Path shell = Files.createSymbolicLink(root.resolve(tool), Path.of("/bin/sh"));
        assertThat(String.join(" ", RemoteStartCommand.command(HOST, Settings.of(Map.of()), job)))
                .startsWith(shell + " " + words + " '");
        assertThat(RemoteStartCommand.command(HOST, Settings.of(Map.of("plm", "rsh")), job))
                .startsWith("ssh");
    }

    @Test
    void anAllocationMeansSrunUnlessAnAgentIsNamed() {
        assertThat(RemoteStartCommand.command(HOST, Settings.of(Map.of()), IN_SLURM))
                .startsWith("srun")
                .contains("--nodelist=n1")
                .endsWith("helper");
        assertThat(RemoteStartCommand.command(HOST, Settings.of(Map.of("plm_rsh_agent", "rsh")), IN_SLURM))
                .startsWith("rsh");
        assertThat(RemoteStartCommand.command(HOST, Settings.of(Map.of("plm", "rsh")), IN_SLURM))
                .startsWith("ssh");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GPUS",
                "GPUS_PER_TASK",
                "GPUS_PER_SOCKET",
                "NTASKS_PER_GPU",
                "CPUS_PER_GPU",
                "CPUS_PER_TASK",
                "GPU_BIND"
            })
    void whatDescribesTheJobsTasksReachesThePesButNotSrun(String suffix) {
        String name = "SLURM_" + suffix;
        Map<String, String> job = Map.of(name, "2");
        Settings slurm = Settings.of(Map.of("plm", "slurm"));
        assertThat(RemoteStartCommand.withoutHarmfulSignalsOrVariables(
                        RemoteStartCommand.command(HOST, slurm, job), job))
                .startsWith("env", "-u", name, "srun")
                .containsSubsequence("srun", "env", name + "=2", "helper");
    }

    @Test
    void eachNodesGpusAreReadFromScontrol() {
        assertThat(SlurmGpus.countsByNode("""
                   NumNodes=4 NumCPUs=4
                   JOB_GRES=gpu:7
                     Nodes=n[1-2] CPU_IDs=1 Mem=1 GRES=gpu:2(IDX:0-1)
                     Nodes=n3 CPU_IDs=1 Mem=1 GRES=nic:1(IDX:0),gpu:a100:2(IDX:0,3),gpu:1080:1(IDX:4)
                     Nodes=n4 CPU_IDs=1 Mem=1 GRES=
                """)).isEqualTo(Map.of("n1", 2, "n2", 2, "n3", 3, "n4", 0));
    }
}
