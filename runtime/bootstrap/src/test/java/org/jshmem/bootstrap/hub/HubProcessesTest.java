package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.job.Bootstrap;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real JVMs with no launcher: each must exit by itself, and the user must read one report. */
class HubProcessesTest {
    private final List<Process> started = new ArrayList<>();

    @TempDir
    private Path folder;

    /** A PE that joins twice, and then does as its argument says. */
    static final class JoiningPe {
        private JoiningPe() {}

        public static void main(String[] args) throws InterruptedException {
            Settings settings = Settings.load(Map.of(), "the test");
            Job job = Bootstrap.join(settings).getFirst();
            if (args[0].equals("host")) {
                System.out.println("hosting");
                Thread.sleep(Duration.ofMinutes(10));
            }
            job.exchange("");
            job.finish();
            job = Bootstrap.join(settings).getFirst();
            try {
                job.exchange("");
            } catch (Fault _) {
                // PE 0 may have its answer and die before its hub has sent ours. Like Shmem.run, leave the report to
                // the job.
                job.ending().exitJvm();
            }
            switch (args[0]) {
                case "finish" -> job.finish();
                case "join-late" -> {
                    job.finish();
                    // The client's reader ends when PE 0 has gone.
                    for (Thread thread : Thread.getAllStackTraces().keySet()) {
                        if (thread.getName().equals("jshmem-job")) {
                            thread.join();
                        }
                    }
                    Bootstrap.join(settings).getFirst().ending().exitJvm();
                }
                case "exit" -> System.exit(42);
                case "exit0" -> System.exit(0);
                case "exit0-when-told" -> {
                    while (job.ending() == null) {
                        Thread.sleep(5);
                    }
                    System.exit(0);
                }
                case "slow-hook" -> {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                        JvmExit.sleep(Duration.ofMillis(600));
                        System.out.println("cleaned up");
                    }));
                    job.end(JobEnding.exit(job.rank(), 0));
                    job.ending().exitJvm();
                }
                case "halt" -> Runtime.getRuntime().halt(9);
                case "compute" -> Thread.sleep(Duration.ofMinutes(10));
                default -> {}
            }
        }
    }

    @AfterEach
    void stopStragglers() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void aGoodJobIsSilent() throws Exception {
        assertThat(run("finish", "finish", "finish")).containsExactly(0, 0, 0);
        assertThat(output()).isEmpty();
    }

    @Tag("slow")
    @Test
    void systemExitIsReportedWithItsLine() throws Exception {
        assertThat(run("compute", "exit", "compute")).containsExactly(1, 42, 1);
        assertThat(output())
                .singleElement()
                .asString()
                .startsWith("jshmem: PE 1 (")
                .contains("called System.exit at", "ProcessesTest.java:");
    }

    @Test
    void forgettingToFinishFailsEvenWhenAllForget() throws Exception {
        assertThat(run("return", "return")).containsExactly(1, 1);
        assertThat(output()).singleElement().asString().endsWith("ended its main method without calling finish()");
    }

    @Tag("slow")
    @Test
    void theDeathOfTheHubsOwnPeIsReportedOnce() throws Exception {
        assertThat(run("halt", "compute", "compute")).containsExactly(9, 1, 1);
        assertThat(output()).singleElement().asString().startsWith("jshmem: PE 0 is gone");
    }

    @Test
    void aPeThatJoinsAgainAfterAllOthersHaveLeftSaysWhyItFails() throws Exception {
        assertThat(run("finish", "join-late", "finish")).containsExactly(0, 1, 0);
        assertThat(output()).singleElement().asString().startsWith("jshmem: PE 0 is gone");
    }

    @Test
    void aJobFailsThoughAllItsPesExitWithZero() throws Exception {
        assertThat(run("exit0-when-told", "exit0")).containsExactly(1, 0);
        assertThat(output()).singleElement().asString().startsWith("jshmem: PE 1 (");
    }

    @Test
    void aLonePeThatExitsWithZeroFails() throws Exception {
        assertThat(run("exit0")).containsExactly(1);
    }

    @Test
    void theJobsOwnExitLeavesShutdownHooksTheirTime() throws Exception {
        assertThat(run("slow-hook")).containsExactly(0);
        assertThat(output()).containsExactly("cleaned up");
    }

    /** From a folder of classes, that PE cannot load one either, which breaks its client's reader. It must still exit. */
    @Tag("slow")
    @Test
    void aHubWithTooFewDescriptorsSaysSo() throws Exception {
        ProcessBuilder host = pe(0, 500, "host");
        host.command().addAll(0, List.of("/bin/sh", "-c", "ulimit -n 100 && exec \"$@\"", "sh"));
        started.add(host.start());
        while (output().isEmpty()) {
            Thread.sleep(10);
        }
        HubContact hub = HubContact.decode(Files.readString(folder.resolve(".jshmem/rendezvous/jshmem-job.contact")));
        List<SocketChannel> callers = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) {
                callers.add(SocketChannel.open());
                callers.getLast().configureBlocking(false);
                callers.getLast().connect(new InetSocketAddress(hub.addresses().getFirst(), hub.port()));
            }
            assertThat(started.getFirst().waitFor()).isEqualTo(1);
        } finally {
            callers.forEach(Quietly::close);
        }
        assertThat(String.join("\n", output())).contains("cannot accept 499 of its 500 PEs", "Raise 'ulimit -n'");
    }

    private List<Integer> run(String... roles) throws IOException, InterruptedException {
        for (int rank = 0; rank < roles.length; rank++) {
            started.add(pe(rank, roles.length, roles[rank]).start());
        }
        List<Integer> statuses = new ArrayList<>();
        for (Process process : started) {
            statuses.add(process.waitFor());
        }
        return statuses;
    }

    private ProcessBuilder pe(int rank, int size, String role) {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Dspml_tcp_if_include=127.0.0.1",
                        "-Dbootstrap_rendezvous_rank=" + rank,
                        "-Dbootstrap_rendezvous_size=" + size,
                        JoiningPe.class.getName(),
                        role)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("output").toFile()));
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        return builder;
    }

    private List<String> output() throws IOException {
        return Files.readAllLines(folder.resolve("output"));
    }
}
