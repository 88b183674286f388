package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.monitoring.profile.OperationKind.GET;
import static org.jshmem.monitoring.profile.OperationKind.PUT;
import static org.jshmem.report.MadeUpRun.flow;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PageTest {
    private static final String HOST = "<img src=x onerror=seen.errors.push(1)>";
    private static final String PHASE = "</script><script>seen.errors.push(2)</script>";

    @TempDir
    Path folder;

    private JsonNode visit(String script) throws Exception {
        RecordedRun run = RecordedRun.read(RunFiles.find(folder));
        return Browser.visit(
                Report.write(run, EnumSet.of(Report.ReportFormat.HTML), folder)
                        .files()
                        .getFirst(),
                script);
    }

    @Test
    void showsFourPesAndAnswersEachChoice() throws Exception {
        new MadeUpRun(4, pe -> pe % 2 == 0 ? HOST : "node")
                .phase("main", pe -> List.of(flow((pe + 1) % 4, PUT, 2, 1 << 20)), pe -> pe == 3 ? 1 : 400)
                .phase(PHASE, pe -> List.of(flow((pe + 3) % 4, GET, 500, 8)), _ -> 1)
                .write(folder.resolve("run"), 1);

        JsonNode seen = visit("""
                seen.text = textOf("main");
                seen.bytes = [heatAt(0, 1), heatAt(0, 3), heatAt(0, 2)];
                seen.tip = tipAt(0, 1);
                choose("measure", "Messages");
                seen.messages = [heatAt(0, 3), heatAt(0, 1), heatAt(0, 2)];
                choose("kind", "Puts");
                seen.onlyPuts = tipAt(0, 3);
                choose("kind", "All one-sided");
                choose("order", "By host");
                seen.byHost = tipAt(1, 2);
                choose("phase", data.phases[1].name);
                seen.phase = textOf("#tiles");
                seen.waitBars = document.querySelectorAll("#waits .column").length;
                seen.elements = document.querySelectorAll("img").length + performance.getEntriesByType("resource").length;
                """);

        assertThat(seen.get("text").asText())
                .contains("4 PEs on 2 hosts", "PE 3 reaches barriers last", "gets over TCP are 8 bytes", PHASE);
        for (String measure : List.of("bytes", "messages")) {
            JsonNode heat = seen.get(measure);
            assertThat(heat.get(0).asInt()).isGreaterThan(heat.get(1).asInt() + 200);
            assertThat(heat.get(1).asInt()).isGreaterThan(heat.get(2).asInt() + 50);
        }
        assertThat(seen.get("tip").asText()).contains("PE 0 (" + HOST + ") → PE 1 (node), tcp", "Puts: 2, 2 MiB");
        assertThat(seen.get("onlyPuts").asText()).contains("No traffic");
        assertThat(seen.get("byHost").asText()).startsWith("PE 2 (").contains("→ PE 1 (", "Gets: 500");
        assertThat(seen.get("phase").asText()).contains("in 2,000 operations");
        assertThat(seen.get("waitBars").asInt()).isEqualTo(4);
        assertThat(seen.get("elements").asInt()).isZero();
    }

    @Test
    void staysReadableAt256PesWithOneMissing() throws Exception {
        new MadeUpRun(256, pe -> "node" + pe / 32)
                .phase("main", pe -> List.of(flow(pe ^ 16, PUT, 10, pe == 200 ? 1 << 20 : 1024)), _ -> 5)
                .write(folder.resolve("run"), 1);
        Files.delete(folder.resolve("run.77.jprof"));

        JsonNode seen = visit("""
                seen.cell = map.cell;
                seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
                seen.heat = [heatAt(200, 216), heatAt(100, 116), heatAt(100, 140)];
                seen.warning = textOf("#warnings");
                seen.missing = tipAt(77, 5);
                const labels = [...document.querySelectorAll("#waits text[text-anchor=middle]")]
                  .map(label => label.getBoundingClientRect());
                seen.labels = labels.length;
                seen.overlaps = labels.filter((box, i) => i > 0 && box.left < labels[i - 1].right).length;
                mouse("mousedown", 196, 212);
                mouse("mouseup", 203, 219);
                seen.zoomedCell = map.cell;
                seen.zoomed = tipAt(4, 4);
                document.getElementById("unzoom").click();
                seen.unzoomedCell = map.cell;
                """);

        assertThat(seen.get("cell").asDouble())
                .isGreaterThanOrEqualTo(2.5)
                .isEqualTo(seen.get("unzoomedCell").asDouble());
        assertThat(seen.get("overflow").asInt()).isZero();
        JsonNode heat = seen.get("heat");
        assertThat(heat.get(0).asInt()).isGreaterThan(heat.get(1).asInt() + 200);
        assertThat(heat.get(1).asInt()).isGreaterThan(heat.get(2).asInt() + 50);
        assertThat(seen.get("warning").asText()).contains("PE 77");
        assertThat(seen.get("missing").asText()).contains("no profile of PE 77");
        assertThat(seen.get("labels").asInt()).isGreaterThanOrEqualTo(16);
        assertThat(seen.get("overlaps").asInt()).isZero();
        assertThat(seen.get("zoomedCell").asDouble()).isGreaterThan(50);
        assertThat(seen.get("zoomed").asText()).contains("PE 200 (node6) → PE 216 (node6)", "10 MiB");
    }
}
