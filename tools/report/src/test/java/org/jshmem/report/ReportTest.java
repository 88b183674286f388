package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.report.MadeUpRun.flow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    private static MadeUpRun ring(int pes, String host, String phase) {
        return new MadeUpRun(pes, _ -> host)
                .phase(phase, pe -> List.of(flow((pe + 1) % pes, OperationKind.PUT, 5, 24)), _ -> 10);
    }

    private Report report() {
        return Report.write(RecordedRun.read(RunFiles.find(folder)), EnumSet.allOf(Report.ReportFormat.class), folder);
    }

    private void cut(String name) throws IOException {
        String text = Files.readString(folder.resolve(name));
        Files.writeString(folder.resolve(name), text.substring(0, text.length() - 12));
    }

    @Test
    void movesARunWithItsReportsInPlaceOfTheOneBefore() throws IOException {
        Path earlier = folder.resolve("earlier");
        for (int pes : new int[] {3, 2}) {
            ring(pes, "node", "main").write(folder.resolve("run"), pes);
            report();
            Files.writeString(folder.resolve("run.txt"), "The user's own");
            Report.moveRun("run", folder, earlier);
        }
        Report.moveRun("run", folder, earlier);

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("run.txt", "earlier");
        assertThat(earlier.toFile().list())
                .contains("run.html", "run.time.csv", "run.1.prof")
                .doesNotContain("run.2.jprof");
    }

    @Test
    void warnsOfAnOlderReportThatItHasNoDataToReplace() throws IOException {
        ring(3, "node", "main").write(folder.resolve("run"), 1);
        Files.writeString(folder.resolve("run.perfetto.json"), "{}");

        assertThat(report().warnings()).singleElement().asString().contains("run.perfetto.json", "earlier run");
    }

    @Test
    void writesASummaryAndTables() throws IOException {
        ring(3, "node", "main").write(folder.resolve("run"), 1);

        Report report = report();

        assertThat(report.warnings()).isEmpty();
        assertThat(report.summary()).startsWith("run: 3 PEs on 1 host, 1.0 s").containsPattern("puts +15 +360 bytes");
        assertThat(folder.resolve("run.traffic.csv")).hasContent("""
                phase,pe,host,peer,peer_host,transport,operation,count,bytes
                main,0,node,1,node,shm,put,5,120
                main,1,node,2,node,shm,put,5,120
                main,2,node,0,node,shm,put,5,120
                """);
        assertThat(folder.resolve("run.sizes.csv")).content().contains("\nmain,2,node,put,16,31,5,120\n");
        assertThat(folder.resolve("run.waits.csv"))
                .content()
                .contains("\nmain,1,node,barrier,10,10000000,1000000000\n");
        assertThat(folder.resolve("run.collectives.csv"))
                .content()
                .contains("\nmain,0,node,world,barrier,10,10000000,0\n");
    }

    @Test
    void reportsTheRestWhenFilesAreMissingOrCut() throws IOException {
        ring(5, "node", "main").write(folder.resolve("run"), 1);
        Files.delete(folder.resolve("run.0.jprof"));
        cut("run.2.jprof");
        cut("run.3.prof");
        Files.delete(folder.resolve("run.4.prof"));

        Report report = report();

        assertThat(report.summary()).startsWith("run: 5 PEs").containsPattern("puts +15 ");
        assertThat(String.join("\n", report.warnings()))
                .contains(
                        "run.2.jprof is cut short", "profile of PEs 0,2", "run.3.prof is cut", "run.4.prof is missing");
        assertThat(folder.resolve("run.html")).content().contains("profile of PEs 0,2");
    }

    @Test
    void leavesOutWhatAnEarlierRunLeft() throws IOException {
        ring(5, "node", "main").write(folder.resolve("run"), 1);
        ring(2, "node", "main").write(folder.resolve("run"), 2);

        Report report = report();

        assertThat(report.summary()).startsWith("run: 2 PEs").containsPattern("puts +10 ");
        assertThat(report.warnings()).singleElement().asString().contains("earlier run", "PEs 2-4");
    }

    @Test
    void namesStayText() throws IOException {
        ring(2, "=cmd|' /C calc'!A0", "a,\"b\"\n</script><!--\u001b[2J/*DATA*/$1")
                .phase("@x", _ -> List.of(), _ -> 1)
                .write(folder.resolve("run"), 1);

        Report report = report();

        assertThat(report.summary()).contains("</script>").doesNotContain("\u001b");
        assertThat(folder.resolve("run.waits.csv"))
                .content()
                .contains("\n\"a,\"\"b\"\"\n</script><!--\u001b[2J/*DATA*/$1\",0,'=cmd|' /C calc'!A0,", "\n'@x,0,");
        String page = Files.readString(folder.resolve("run.html"));
        assertThat(page.split("</script>", -1)).hasSize(3);
        assertThat(page).doesNotContain("<!--", "innerHTML");
    }

    @Test
    void findsARunByFolderNameOrFile() throws IOException {
        Path name = folder.resolve("my.run.7");
        ring(2, "node", "main").write(name, 1);

        for (Path given : List.of(folder, name, folder.resolve("my.run.7.1.prof"))) {
            assertThat(RunFiles.find(given).name()).isEqualTo(name);
        }
        assertThatThrownBy(() -> RunFiles.find(folder.resolve("my.rum.7")))
                .hasMessageContainingAll("no profile or trace", "mean my.run.7");
        ring(2, "node", "main").write(folder.resolve("other"), 1);
        assertThatThrownBy(() -> RunFiles.find(folder)).hasMessageContaining("several runs: my.run.7, other");
    }

    @Test
    void saysWhyNothingCanBeRead() throws IOException {
        Files.writeString(folder.resolve("run.0.prof"), "# POINT TO POINT\n");
        assertThatThrownBy(this::report).hasMessageContaining("needs the .jprof files");

        Files.writeString(folder.resolve("run.0.jprof"), "");
        assertThatThrownBy(this::report).hasMessageContaining("run.0.jprof is empty");
    }

    @Test
    void exportsTheTracesOfAKilledRunOnOneClock() throws IOException {
        for (int pe = 0; pe < 2; pe++) {
            FileOrigin origin = new FileOrigin(1, pe, 2, 5000 + 7 * pe);
            TraceWriter trace = TraceWriter.create(folder.resolve("run." + pe + ".trace"), 1 << 20, origin, "a\"b", 0);
            trace.append(EventCategory.PHASE, "solve", "", -1, 0, 0, 0);
            trace.append(EventCategory.COLLECTIVE, "reduce", "world", -1, 8, 1000, TraceEvent.BEGUN);
            trace.append(EventCategory.COLLECTIVE, "reduce", "world", -1, 8, 1000, 2500);
            trace.append(EventCategory.WAIT, "lock", "", -1, 0, 9000, TraceEvent.BEGUN);
        }

        Report report = report();

        assertThat(report.files()).containsExactly(folder.resolve("run.perfetto.json"));
        JsonNode events =
                new ObjectMapper().readTree(report.files().getFirst().toFile()).get("traceEvents");
        assertThat(events.findValuesAsText("name")).contains("process_name");
        assertThat(events.toString()).contains("PE 1 (a\\\"b)");
        assertThat(events.valueStream()
                        .filter(event -> event.get("pid").asInt() == 2 && event.has("ts"))
                        .map(event -> event.get("name").asText() + " "
                                + event.get("ph").asText() + " "
                                + event.get("ts").asDouble() + " "
                                + event.path("dur").asDouble()))
                .containsExactly("reduce X 8.0 2.5", "solve X 7.0 9.0", "lock B 16.0 0.0");
    }
}
