package org.jshmem.tests.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceFile;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoredJobTest {
    private static final String PROGRAM = WatchedProgram.class.getName();

    @TempDir
    Path folder;

    @Test
    void profileDoesEverythingInOneStepAndReportSurvivesACutFile() throws IOException {
        Path out = folder.resolve("new/my run");

        Result run = Command.jshmem("run", "-n", "3", "--profile", "new/my run")
                .program(WatchedProgram.class, "finish")
                .in(folder)
                .run()
                .expectSuccess();

        assertThat(run.outLines()).containsExactly("done", "done", "done");
        assertThat(run.err()).contains("my run: 3 PEs on 1 host").doesNotContainIgnoringCase("warning");
        assertThat(out.resolve("profile.2.prof")).content().contains("S\t2\t0\t800 bytes\t1 msgs sent\n");
        assertThat(out.resolve("profile.perfetto.json")).content().contains("\"barrier\"", "\"ring\"");
        assertThat(out.resolve("profile.html")).isNotEmptyFile();

        Files.writeString(out.resolve("profile.1.jprof"), "jshmem-profile\t1\npe\t1");
        Result report = Command.jshmem("report", out.toString(), "-o", "tables", "--format", "summary,csv")
                .in(folder)
                .run()
                .expectSuccess();

        assertThat(report.err()).contains("warning", "profile.1.jprof is cut short");
        assertThat(report.out()).containsPattern("puts +2 +1.6 KiB");
        assertThat(folder.resolve("tables").toFile().list()).hasSize(7).contains("profile.traffic.csv");
    }

    @Test
    void profileRefusesAnUnwritableFolderBeforeAnyPeStarts() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        Result run = Command.jshmem("run", "--profile", file + "/out")
                .program(WatchedProgram.class, "finish")
                .run()
                .expectStatus(2);

        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("Cannot write in the folder " + file + "/out");
    }

    @Test
    void aJobThatLeavesNoProfileLeavesNoEarlierPageEither() throws IOException {
        Path out = Files.createDirectory(folder.resolve("out"));
        for (String name : List.of("profile.html", "profile.0.jprof", "profile.waits.csv", "notes.txt")) {
            Files.writeString(out.resolve(name), "earlier");
        }

        Result run = Command.jshmem("run", "-n", "1", "--timeout", "1s", "--profile", "out")
                .program(NeverJoiningProgram.class)
                .in(folder)
                .run()
                .expectFailure();

        assertThat(run.err()).contains("there is no report");
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("notes.txt", "earlier");
        assertThat(out.resolve("earlier/profile.html")).hasContent("earlier");
    }

    /** Sleeps before it would join its job. */
    public static final class NeverJoiningProgram {
        private NeverJoiningProgram() {}

        public static void main(String[] args) throws InterruptedException {
            Thread.sleep(Duration.ofDays(1));
        }
    }

    @Tag("slow")
    @Test
    void loadsNothingOfMonitoringOrJfrUntilARecordingStarts() throws IOException {
        Path file = folder.resolve("run.jfr");

        String[] halves = Command.java("-verbose:class", PROGRAM, "record", file.toString())
                .run()
                .expectSuccess()
                .out()
                .split("recording starts");

        assertThat(halves[0].lines())
                .anyMatch(line -> line.contains("org.jshmem.monitoring.CallObserver "))
                .noneMatch(
                        line -> line.matches(
                                ".*] (jdk.jfr.(?!FlightRecorder )|net.openhft|org.jshmem.monitoring.(TrafficRecorder|Flight)).*"));
        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("org.jshmem."))
                .toList();
        assertThat(events).map(event -> event.getString("routine")).containsExactly("reduce", "waitUntil");
        assertThat(events.getFirst().getLong("bytes")).isEqualTo(24);
        assertThat(events.getFirst().getString("team")).isEqualTo("world");
        assertThat(events.getLast().getDuration()).isGreaterThan(Duration.ofMillis(4));
    }

    @Tag("slow")
    @Test
    void aTraceShowsWhereEachPeWasWhenItWasKilled() {
        try (Running job = Command.java("-Dshmem_pes=2", "-Dmonitoring_trace=1", PROGRAM, "hang")
                .in(folder)
                .start()) {
            job.awaitUntil(
                    "both PEs wait",
                    () -> lastEventIs(folder.resolve("jshmem.0.trace"), "waitUntil")
                            && lastEventIs(folder.resolve("jshmem.1.trace"), "reduce"));
            job.signal("KILL");
            assertThat(job.await().err()).contains("--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED");
        }

        Result report = Command.jshmem("report").in(folder).run().expectSuccess();

        assertThat(report.err()).contains("no whole profile of PEs 0-1");
        assertThat(report.out()).contains("did not finish", "PE 0 was in waitUntil", "PE 1 was in reduce");
        assertThat(folder.resolve("jshmem.perfetto.json"))
                .content()
                .containsPattern("\"put\".*\"bytes\":800")
                .containsPattern("\"waitUntil\".*\"ph\":\"B\".*\"pid\":1")
                .containsPattern("\"reduce\".*\"ph\":\"B\".*\"pid\":2");
    }

    /** A failure cuts the other PEs' waits short as --timeout does, and it can be held back until they hang. */
    @Test
    @Tag("slow")
    void theSummaryOfAHungJobSaysWhereEachPeStood() throws IOException {
        Path cue = folder.resolve("cue");
        try (Running job = Command.jshmem("run", "-n", "3", "-Dplm_sigkill_timeout=60s", "--profile", "out")
                .program(WatchedProgram.class, "fail on cue", cue.toString())
                .in(folder)
                .start()) {
            job.awaitUntil(
                    "two PEs wait",
                    () -> lastEventIs(folder.resolve("out/profile.0.trace"), "waitUntil")
                            && lastEventIs(folder.resolve("out/profile.1.trace"), "reduce"));
            Files.createFile(cue);

            assertThat(job.await().err())
                    .contains(
                            "The job did not finish",
                            "The reason: PE 2 (",
                            "PE 0 was in waitUntil",
                            "PE 1 was in reduce")
                    .doesNotContain("less work");
        }
    }

    @Test
    void aJvmThatCannotTraceIsToldWhichFlagItNeeds() {
        Result run = Command.java("--sun-misc-unsafe-memory-access=deny", "-Dmonitoring_trace=1", PROGRAM, "finish")
                .in(folder)
                .run()
                .expectFailure();

        assertThat(run.err()).contains("Give java the flag --sun-misc-unsafe-memory-access=allow");
    }

    @Test
    @Tag("slow")
    void profileGathersFromEveryHostEvenAfterAFailure() throws IOException {
        Path out = folder.resolve("out");

        Result run = Command.jshmem("run", "--host", "a:2,b:1", "-Dspml=tcp", "--profile", out.toString())
                .args(FakeHosts.options(folder, ""))
                .program(WatchedProgram.class, "throw")
                .run()
                .expectFailure();

        assertThat(run.err()).contains("on purpose", "out: 3 PEs", "The job did not finish", "The reason: PE 1 (");
        assertThat(out.resolve("profile.traffic.csv")).content().contains(",tcp,put,1,800");
        assertThat(out.resolve("profile.perfetto.json")).content().contains("PE 0 (", "PE 1 (", "PE 2 (");
    }

    private static boolean lastEventIs(Path trace, String name) {
        try {
            List<TraceEvent> latest = TraceFile.open(trace).events(1).latest();
            return !latest.isEmpty() && latest.getFirst().name().equals(name);
        } catch (Fault notYetWritten) {
            return false;
        }
    }
}
