package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals from outside: to a PE, to a helper, to the launcher, and to all at once. */
class SignalsTest {
    private Scene scene;

    @BeforeEach
    void setScene(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    /** PE 0 is the launcher's child, and the others a helper's. */
    private Command onTwoHosts(String mode) throws IOException {
        return scene.run("--host", "localhost,far:2")
                .args(FakeHosts.options(scene.folder(), ""))
                .program(FaultyProgram.class, mode, "go");
    }

    private static Running ready(Command command) {
        // A test run in the background inherits an ignored SIGINT.
        Running job = command.under("env", "--default-signal").start();
        job.awaitLines("ready ", Scene.PES);
        job.offspring();
        return job;
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aKilledPeEndsTheJobAndIsNamed(String transport) throws IOException {
        try (Running job = ready(scene.run("-Dspml=" + transport).program(FaultyProgram.class, "until-file", "go"))) {
            Processes.signal("KILL", Scene.pidOf(job, 2));

            assertThat(job.await().expectStatus(137).err())
                    .containsPattern("^jshmem: PE 2 .*signal 9")
                    .containsOnlyOnce("jshmem: ");
            scene.expectNothingLeft(job);
        }
    }

    @Tag("slow")
    @Test
    void controlCReachesTheWholeProcessGroupAndIsNoFailureOfAPe() throws IOException {
        try (Running job = ready(onTwoHosts("until-file").under("setsid"))) {
            Processes.signal("INT", -job.pid());

            assertThat(job.await().expectStatus(130).errLines()).containsExactly("jshmem: ended the job on SIGINT");
            scene.expectNothingLeft(job);
        }
    }

    @Tag("slow")
    @Test
    void sigtermEndsEvenAStoppedPe() throws IOException {
        try (Running job = ready(onTwoHosts("until-file"))) {
            Processes.signal("STOP", Scene.pidOf(job, 1));
            job.signal("TERM");

            assertThat(job.await().expectStatus(143).errLines()).containsExactly("jshmem: ended the job on SIGTERM");
            scene.expectNothingLeft(job);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"until-file", "idle"})
    void noPeOutlivesAKilledLauncherWhetherItHasJoinedOrNot(String mode) throws IOException {
        try (Running job = ready(onTwoHosts(mode))) {
            Files.createFile(scene.scratch().resolve("jshmem-heap-left-by-start-up"));
            job.signal("KILL");

            scene.expectNothingLeft(job);
        }
    }

    @Tag("slow")
    @Test
    void killingEverythingLeavesNoHeapFile() throws IOException {
        try (Running job = ready(
                scene.run().program(FaultyProgram.class, "until-file", "go").under("setsid"))) {
            Processes.signal("KILL", -job.pid());

            job.await();
            assertThat(scene.scratch()).isDirectoryNotContaining("glob:**/jshmem-heap-*");
        }
    }

    @Tag("slow")
    @Test
    void aKilledHelperEndsTheJobAndItsHostIsNamed() throws IOException {
        try (Running job = ready(onTwoHosts("idle"))) {
            ProcessHandle.of(Scene.pidOf(job, 1))
                    .orElseThrow()
                    .parent()
                    .orElseThrow()
                    .destroyForcibly();

            assertThat(job.await().expectStatus(1).err()).contains("jshmem: Lost far");
            scene.expectNothingLeft(job);
        }
    }

    @Tag("slow")
    @Test
    void aPeThatIsStoppedForThirtySecondsIsNotDead() throws IOException {
        // PE 1 has a peer on each transport.
        try (Running job =
                ready(scene.run("-Dspml_shm_group_size=2").program(FaultyProgram.class, "until-file", "go"))) {
            Processes.signal("STOP", Scene.pidOf(job, 1));
            Processes.pause(Duration.ofSeconds(30));
            Processes.signal("CONT", Scene.pidOf(job, 1));
            Files.createFile(scene.folder().resolve("go"));

            job.await().expectSuccess();
        }
    }
}
