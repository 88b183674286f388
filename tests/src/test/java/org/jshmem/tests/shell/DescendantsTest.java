package org.jshmem.tests.shell;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What PEs start ends with the job. */
@Tag("slow")
class DescendantsTest {
    @TempDir
    Path folder;

    @Test
    void afterANormalEndOnAllHosts() throws IOException {
        check("localhost,far", "return");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost,halt",
        "far,halt",
        "localhost,timeout",
        "'localhost,far',TERM",
        "'localhost,far',KILL",
        "localhost,group"
    })
    void afterAnyOtherEnd(String hosts, String ending) throws IOException {
        check(hosts, ending);
    }

    private void check(String hosts, String ending) throws IOException {
        List<ProcessHandle> started = new ArrayList<>();
        try (Running job = Command.jshmem("run", "--host", hosts, "--timeout", ending.equals("timeout") ? "5" : "0")
                .args(FakeHosts.options(folder, ""))
                .program(ShellProgram.class, "spawn", ending)
                .under("setsid")
                .limit(Duration.ofSeconds(40))
                .start()) {
            for (String line : job.awaitLines("started", 2 * hosts.split(",").length)) {
                ProcessHandle.of(Long.parseLong(line.split(" ")[1])).ifPresent(started::add);
            }
            switch (ending) {
                case "TERM", "KILL" -> job.signal(ending);
                case "group" -> Processes.signal("KILL", -job.pid());
                default -> {}
            }
            job.await();
            job.awaitUntil("the end of " + started, () -> started.stream().noneMatch(Processes::isRunning));
        } finally {
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
