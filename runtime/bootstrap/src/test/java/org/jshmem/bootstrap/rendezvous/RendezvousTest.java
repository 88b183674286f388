package org.jshmem.bootstrap.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.LocalJob;
import org.jshmem.bootstrap.hub.ProcessJob;
import org.jshmem.mca.Settings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RendezvousTest {
    private static final String PHRASE = "a phrase that is long enough";

    private final List<ProcessJob> members = new CopyOnWriteArrayList<>();
    private final List<Hub> hubs = new CopyOnWriteArrayList<>();

    @TempDir
    private Path home;

    @AfterEach
    void hangUp() {
        members.forEach(ProcessJob::finish);
        members.forEach(ProcessJob::close);
        hubs.forEach(Hub::close);
    }

    @Test
    void anAddressWithoutAPortIsRefusedByName() {
        assertThatThrownBy(() -> Settings.of(Map.of("bootstrap_rendezvous_address", "node1")))
                .hasMessageContainingAll("bootstrap_rendezvous_address", "node1");
    }

    @Test
    void mpirunsPesMeetAtHomeDespiteAStaleFileAndLeaveNothing() throws IOException {
        Path folder = Files.createDirectories(home.resolve(".jshmem/rendezvous"));
        Files.writeString(folder.resolve("jshmem-a_b.contact"), "left by a killed job");
        LocalJob.assertExchangeWorks(LocalJob.together(3, rank -> join(Map.of(), mpirun(rank, 3))));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theFileIsPrivateAndALiveJobKeepsIt() throws IOException {
        join(Map.of(), mpirun(0, 2));
        Path file = home.resolve(".jshmem/rendezvous/jshmem-a_b.contact");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThatThrownBy(() -> join(Map.of(), mpirun(0, 2))).hasMessageContaining("Another job is meeting");
        assertThat(join(Map.of(), mpirun(1, 2)).rank()).isEqualTo(1);
    }

    @Test
    void anIndexedJobMeetsAtAnAddressWithASecretHoweverItWasSaved() throws IOException {
        Path file = Files.writeString(home.resolve("secret"), "\uFEFF" + PHRASE + " \r\n\r\n");
        Map<String, String> byVariable = atAddress(3);
        Map<String, String> byFile = new HashMap<>(byVariable);
        byFile.put("bootstrap_rendezvous_secret_file", file.toString());
        LocalJob.assertExchangeWorks(LocalJob.together(
                3,
                rank -> rank == 1
                        ? join(byFile, Map.of("JOB_COMPLETION_INDEX", "1"))
                        : join(byVariable, Map.of("JOB_COMPLETION_INDEX", "" + rank, "JSHMEM_JOB_SECRET", PHRASE))));
    }

    @Test
    void anAddressWithoutAGoodSecretIsRefused() throws IOException {
        Map<String, String> settings = atAddress(2);
        assertThatThrownBy(() -> join(settings, Map.of("JOB_COMPLETION_INDEX", "0")))
                .hasMessageContainingAll("needs a secret", "JSHMEM_JOB_SECRET");
        assertThatThrownBy(() -> join(settings, Map.of("JOB_COMPLETION_INDEX", "0", "JSHMEM_JOB_SECRET", "short")))
                .hasMessageContaining("at least 16");
    }

    @Test
    void missingPesAreNamedWhenTimeIsUp() {
        Map<String, String> hasty = Map.of("bootstrap_join_timeout", "200ms");
        assertThatThrownBy(() -> join(hasty, mpirun(2, 4)))
                .hasMessageContainingAll("did not find PE 0 within 200 ms", "there is no " + home);
        assertThatThrownBy(() -> join(hasty, mpirun(0, 4)).exchange(""))
                .hasMessage("PEs 1-3 of 4 did not join within 200 ms");
    }

    @Test
    void aBadRankIsRefusedByName() {
        assertThatThrownBy(() -> join(Map.of(), mpirun(3, 3))).hasMessageContaining("OMPI_COMM_WORLD_RANK is '3'");
        assertThatThrownBy(() -> join(Map.of("bootstrap_rendezvous_rank", "1"), Map.of()))
                .hasMessageContaining("bootstrap_rendezvous_size is not set");
    }

    @Test
    void aBatchScriptIsNotATask() {
        Map<String, String> script = Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8");
        assertThat(RendezvousComponent.priority(LocalJob.DEFAULTS, script)).isNegative();
        Map<String, String> shell = Map.of("SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "1");
        assertThat(RendezvousComponent.priority(LocalJob.DEFAULTS, shell)).isPositive();
        assertThat(RendezvousComponent.priority(Settings.of(Map.of("shmem_pes", "4")), shell))
                .isNegative();
    }

    private Map<String, String> mpirun(int rank, int size) {
        return Map.of(
                "HOME", home.toString(),
                "OMPI_COMM_WORLD_RANK", "" + rank,
                "OMPI_COMM_WORLD_SIZE", "" + size,
                "OMPI_COMM_WORLD_LOCAL_SIZE", "" + size,
                "PMIX_NAMESPACE", "a/b");
    }

    private static Map<String, String> atAddress(int size) throws IOException {
        // Below the range that the kernel hands out, so that no other connection takes it meanwhile.
        for (int port = 20_000 + (int) (ProcessHandle.current().pid() % 10_000); ; port++) {
            try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return Map.of(
                        "bootstrap_rendezvous_address",
                        "127.0.0.1:" + free.getLocalPort(),
                        "bootstrap_rendezvous_size",
                        "" + size);
            } catch (BindException _) {
                // Try the next.
            }
        }
    }

    private ProcessJob join(Map<String, String> settings, Map<String, String> variables) {
        HubAdmission admission = RendezvousComponent.admit(Settings.of(settings), variables);
        if (admission.hub() != null) {
            hubs.add(admission.hub());
        }
        ProcessJob member = ProcessJob.start(admission.client(), false, _ -> {});
        members.add(member);
        return member;
    }
}
