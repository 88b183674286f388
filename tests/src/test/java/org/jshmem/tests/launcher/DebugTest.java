package org.jshmem.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebugTest {
    public static final class DebuggedProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> System.out.println("sum " + shmem.world().reduce(ReduceOp.SUM, share(shmem.myPe()))));
        }

        static long share(int rank) {
            return rank;
        }
    }

    @Tag("slow")
    @Test
    void jdbChangesAVariableOnAnotherHostWhileNoLimitFires(@TempDir Path folder) throws IOException {
        Command command = Command.jshmem("run", "--host", "localhost:2,far", "--debug", "2:0", "--timeout", "1")
                .args("-Dspml=tcp", "-Dshmem_stall_timeout=100ms", "-Dspml_tcp_connect_timeout=100ms")
                .args(FakeHosts.options(folder, ""))
                .program(DebuggedProgram.class);
        try (Running job = command.start()) {
            job.awaitUntil("the instructions", () -> job.err().contains("jdb -attach"));
            String address = job.err().replaceAll("(?s).*jdb -attach ", "").strip();
            try (Running jdb = Command.of(Checkout.JAVA.resolveSibling("jdb").toString(), "-attach", address)
                    .start()) {
                type(jdb, "VM Started", "stop in " + DebuggedProgram.class.getName() + ".share");
                type(jdb, "Deferring breakpoint", "cont");
                type(jdb, "Breakpoint hit", "set rank = rank + 38");
                Processes.pause(Duration.ofSeconds(1));
                type(jdb, "= 40", "cont");

                Result result = job.await().expectSuccess();
                assertThat(result.outLines()).filteredOn("sum 41"::equals).hasSize(3);
                assertThat(result.errLines())
                        .containsExactly(
                                "jshmem: PE 2 (far) waits for a debugger, and the job's time limits are off."
                                        + " Forward its port to this host, and attach:",
                                "  ssh -f -L " + address.split(":")[1] + ":" + address + " far sleep 60",
                                "  jdb -attach " + address);
            }
        }
    }

    /** Types a command once jdb has printed the text and then a thread's prompt. */
    private static void type(Running jdb, String after, String line) throws IOException {
        jdb.awaitUntil(after, () -> jdb.out().matches("(?s).*" + after + ".*\\[1\\] .*"));
        jdb.stdin().write((line + "\n").getBytes(UTF_8));
        jdb.stdin().flush();
    }
}
