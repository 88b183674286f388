package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.OperationKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every release must open the files of all earlier ones. Never write these fixtures again: add a folder. */
class ReleasedFilesTest {
    @ParameterizedTest
    @ValueSource(strings = "1.0.0")
    void opens(String release, @TempDir Path out) throws IOException {
        Path folder = Path.of("src/test/fixtures", release);
        RecordedRun run = RecordedRun.read(RunFiles.find(folder));
        Report report = Report.write(run, EnumSet.allOf(Report.ReportFormat.class), out);

        assertThat(report.warnings()).isEmpty();
        assertThat(run.phaseNames()).containsExactly("main", "ring, \"one\" way", "größe");
        PhaseView view = PhaseView.whole(run);
        assertThat(Stream.of(OperationKind.values())
                        .filter(OperationKind::isOneSided)
                        .map(operation -> {
                            var sizes = view.sizes(link -> link.operation() == operation);
                            return ValueFormats.name(operation) + " " + sizes.count() + " " + sizes.sum();
                        }))
                .contains(
                        "put 33 2640",
                        "put_signal 3 48",
                        "get 3 24",
                        "get_nbi 3 72",
                        "atomic 3 24",
                        "fetching_atomic 3 24",
                        "fetching_atomic_nbi 3 24");
        assertThat(report.summary()).contains("\n  finish() ").doesNotContain("not finish");
        assertThat(WaitCause.FINISH.in(run.profiles().getFirst().total())).isEqualTo(14_803_712);
        assertThat(WaitCause.totalNanos(run.profiles().getFirst().total())).isEqualTo(540_076_427);
        assertThat(out.resolve("ring.collectives.csv")).content().contains("\"team 0,2\",reduce,1,");
        assertThat(folder.resolve("ring.1.prof"))
                .hasContent(OpenMpiFormat.format(run.profiles().get(1)));

        JsonNode events = new ObjectMapper()
                .readTree(out.resolve("ring.perfetto.json").toFile())
                .get("traceEvents");
        assertThat(events.valueStream().map(event -> event.get("name").asText()))
                .contains("größe", "broadcast", "waitUntil", "lock", "pause")
                .filteredOn("put"::equals)
                .hasSize(33);
    }

    /** The folder "reported" holds what that release made of its own files. */
    @Test
    void opensGridsAndMailboxesOfRelease110(@TempDir Path out) throws IOException {
        Path folder = Path.of("src/test/fixtures/1.1.0");
        RecordedRun run = RecordedRun.read(RunFiles.find(folder.resolve("mail")));
        Report report = Report.write(run, EnumSet.allOf(Report.ReportFormat.class), out);

        assertThat(report.warnings()).isEmpty();
        for (String name : List.of("traffic.csv", "sizes.csv", "waits.csv", "collectives.csv", "perfetto.json")) {
            assertThat(out.resolve("mail." + name)).hasSameTextualContentAs(folder.resolve("reported/mail." + name));
        }
        assertThat(folder.resolve("mail.2.prof"))
                .hasContent(OpenMpiFormat.format(run.profiles().get(2)));
        // PE 2 slept in its handler, which that release could not tell from waiting.
        assertThat(report.summary())
                .containsPattern("drains +3.0 s \\(91%\\)")
                .containsPattern("total +3.1 s \\(93%\\)")
                .contains("counted the handlers' work as waiting")
                .doesNotContain("keep", "Working");
    }

    @Test
    void opensAnUnfinishedJobOfRelease110() {
        RecordedRun run = RecordedRun.read(RunFiles.find(Path.of("src/test/fixtures/1.1.0/hung")));

        assertThat(TextSummary.of(run))
                .contains(
                        "The reason: PE 2 called globalExit(3).",
                        "PE 0 was in waitUntil (waited 3.0 s).",
                        "PE 1 was in barrier (waited 3.0 s).",
                        "PE 2 was the one that ended the job.");
    }

    @Test
    void opensLoopsHandlersAndTasksOfRelease120(@TempDir Path out) throws IOException {
        Path folder = Path.of("src/test/fixtures/1.2.0");
        Report report =
                Report.write(RecordedRun.read(RunFiles.find(folder)), EnumSet.allOf(Report.ReportFormat.class), out);

        assertThat(report.warnings()).isEmpty();
        for (String table : List.of("traffic", "sizes", "waits", "collectives", "tasks", "time", "work")) {
            String name = "profile." + table + ".csv";
            assertThat(out.resolve(name)).hasSameTextualContentAs(folder.resolve("reported/" + name));
        }
        assertThat(out.resolve("profile.perfetto.json"))
                .hasSameTextualContentAs(folder.resolve("reported/profile.perfetto.json"));
        assertThat(report.summary()).contains("PE 2 keeps the others waiting", "at Work.java:5");
    }

    /** A later format need keep only its magic and its version. */
    @Test
    void refusesALaterFormatByItsVersionAlone(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("counts.0.jprof"), "jshmem-profile\t2\n");
        Files.writeString(folder.resolve("events.0.trace"), "JSHMTRCE\2\0\0\0\0\0\0\0");

        for (String name : List.of("counts", "events")) {
            assertThatThrownBy(() -> RecordedRun.read(RunFiles.find(folder.resolve(name))))
                    .hasMessageContainingAll(name + ".0.", "has format 2", "reads up to 1", "Use a later JSHMEM");
        }
    }
}
