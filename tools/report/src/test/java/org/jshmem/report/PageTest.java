package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.monitoring.profile.OperationKind.GET;
import static org.jshmem.monitoring.profile.OperationKind.PUT;
import static org.jshmem.report.MadeUpRun.MILLIS;
import static org.jshmem.report.MadeUpRun.flow;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.report.Browser.Point;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PageTest {
    private static final String HOST = "<img src=x onerror=errors.push(1)>";
    private static final String PHASE = "</script><script>errors.push(2)</script>";

    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser(@TempDir Path home) throws IOException {
        browser = new Browser(home);
    }

    @AfterAll
    static void quitBrowser() throws Exception {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void useADesktop() {
        browser.resize(1320, 1800, false);
    }

    private String addressOf(RecordedRun run) {
        Report report = Report.write(run, EnumSet.of(Report.ReportFormat.HTML), folder);
        return report.files().getFirst().toUri().toString();
    }

    private void open(MadeUpRun run) throws IOException {
        browser.open(addressOf(run.write(folder.resolve("run"), 1)));
    }

    /** Even PEs share a host, and so do odd ones. */
    private static MadeUpRun fourPes() {
        return new MadeUpRun(4, pe -> pe % 2 == 0 ? HOST : "node")
                .phase(
                        "main",
                        pe -> List.of(flow((pe + 1) % 4, PUT, 2, (1 << 20) + 1), flow(pe ^ 2, PUT, 1, 100)),
                        pe -> pe == 3 ? 1 : 400)
                .phase(PHASE, pe -> List.of(flow((pe + 3) % 4, GET, 500, 8)), _ -> 1);
    }

    private static MadeUpRun ringOf16() {
        return new MadeUpRun(16, _ -> "node")
                .phase("main", pe -> List.of(flow((pe + 1) % 16, PUT, 1, 1000 + pe)), _ -> 5);
    }

    private static void assertCoolerInTurn(String hot, String warm, String empty) {
        JsonNode heat = browser.eval("[heatAt(%s), heatAt(%s), heatAt(%s)]".formatted(hot, warm, empty));
        assertThat(heat.get(0).asInt()).isGreaterThan(heat.get(1).asInt() + 200);
        assertThat(heat.get(1).asInt()).isGreaterThan(heat.get(2).asInt() + 50);
    }

    private static int overflow() {
        return browser.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth")
                .asInt();
    }

    @Test
    void showsFourPesWithTheirNamesAsText() throws IOException {
        open(fourPes());

        assertThat(browser.text("main"))
                .contains("4 PEs on 2 hosts", "PE 3 keeps the others waiting", "use getAll or a mailbox", PHASE);
        assertCoolerInTurn("0, 1", "0, 3", "0, 0");
        browser.choose("measure", "Messages");
        assertCoolerInTurn("0, 3", "0, 1", "0, 0");
        browser.choose("order", "By host");
        assertThat(browser.tipAt(browser.cell(1, 2))).startsWith("PE 2 (").contains("→ PE 1 (", "Gets: 500");
        assertThat(browser.eval("document.images.length + performance.getEntriesByType('resource').length")
                        .asInt())
                .isZero();
    }

    @Test
    void givesExactBytesAndEachPesTotalWait() throws IOException {
        open(fourPes().waits("more", Map.of(WaitKind.LOCK, 199)));

        assertThat(browser.tipAt(browser.cell(0, 1)))
                .isEqualTo("PE 0 (" + HOST + ") → PE 1 (node), tcp Puts: 2, with 2,097,154 bytes (2 MiB)");
        assertThat(browser.tipAt(browser.middleOf("#waits .column")))
                .contains("Barriers: 401 ms", "Locks: 199 ms", "Total waiting: 600 ms (20%)");
        assertThat(browser.rows("pes"))
                .hasSize(4)
                .contains(
                        "1 | node | 3 s | 600 ms | 20% | 2,101,254 | 2,101,254",
                        "3 | node | 3 s | 201 ms | 7% | 2,101,254 | 2,101,254");
    }

    @Test
    void everyFigureFollowsTheFilters() throws IOException {
        open(fourPes());
        assertThat(browser.text("#tiles")).contains("TIME 2 s", "WAITING 15%", "MESSAGES 2,012", "8,405,016 bytes");

        browser.choose("kind", "Gets");
        assertThat(browser.text("#tiles")).contains("MESSAGES 2,000 gets", "16,000 bytes", "HOSTS 100%");
        assertThat(browser.rows("phases"))
                .containsExactly("main | 1 s | 30% | 0 | 0 B", PHASE + " | 1 s | <1% | 2,000 | 16 KiB");
        assertThat(browser.rows("pairs")).hasSize(4).contains("0 → 3 | tcp | 4,000");
        assertThat(browser.text("#size-legend")).isEqualTo("Gets");
        assertThat(browser.tipAt(browser.cell(0, 1))).contains("No traffic");

        browser.choose("kind", "All one-sided");
        browser.choose("transport", "Over shm");
        assertThat(browser.text("#tiles")).contains("MESSAGES 4 puts, over shm", "400 bytes", "HOSTS 0%");
        assertThat(browser.rows("pes")).allMatch(row -> row.endsWith("| 100 | 100"));

        browser.choose("transport", "All transports");
        browser.choose("phase", PHASE);
        assertThat(browser.text("#tiles")).contains("TIME 1 s", "WAITING <1%", "MESSAGES 2,000", "16,000 bytes");
        assertThat(browser.text("#findings")).contains("gets over TCP").doesNotContain("barriers");
        assertThat(browser.rows("pes")).contains("1 | node | 1 s | 1 ms | <1% | 4,000 | 4,000");
        assertThat(browser.rows("collectives")).containsExactly("barrier | 1 ms | 1 ms | 1 ms | 10 | – | world");
        assertThat(browser.text(".card:has(#map) [data-scope]")).isEqualTo(PHASE + " · All one-sided · All transports");
    }

    @Test
    void backKeepsTheMenusAndThePageTogether() throws IOException {
        open(fourPes());
        String atFirst = browser.text("main");
        browser.choose("phase", "main");
        String ofMain = browser.text("main");
        browser.choose("kind", "Gets");
        browser.drag(browser.cell(1, 2), browser.cell(2, 3));
        String ofGets = browser.text("main");
        assertThat(List.of(atFirst, ofMain, ofGets)).doesNotHaveDuplicates();

        browser.open(Files.writeString(folder.resolve("other.html"), "Elsewhere")
                .toUri()
                .toString());
        browser.back();
        assertThat(List.of(browser.chosen("phase"), browser.chosen("kind"))).containsExactly("main", "Gets");
        assertThat(browser.text("main")).isEqualTo(ofGets);
        assertThat(browser.shownCells()).isEqualTo("1-2 x 2-3");

        browser.back();
        assertThat(browser.chosen("kind")).isEqualTo("All traffic");
        assertThat(browser.text("main")).isEqualTo(ofMain);

        browser.back();
        assertThat(browser.chosen("phase")).isEqualTo("Whole run");
        assertThat(browser.text("main")).isEqualTo(atFirst);
    }

    @Test
    void ignoresChoicesOfAnotherRunInItsAddress() throws IOException {
        browser.open(addressOf(fourPes().write(folder.resolve("run"), 1)) + "#phase=7&kind=get&order=&zoom=3-0-2");

        assertThat(List.of(browser.chosen("phase"), browser.chosen("kind"), browser.chosen("order")))
                .containsExactly("Whole run", "Gets", "By rank");
        assertThat(browser.shownCells()).isEqualTo("0-3 x 0-3");
    }

    @Test
    void theKeyboardReachesTheMapAndEveryChart() throws IOException {
        open(ringOf16());

        browser.tabTo("waits");
        browser.press("ArrowRight");
        assertThat(browser.text("#tip")).contains("PE 1 (node)", "Total waiting: 5 ms");

        browser.tabTo("map");
        assertThat(browser.text("#tip")).startsWith("PE 0 (node) → PE 0 (node)");
        browser.press("ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "+", "+");
        assertThat(browser.text("#tip")).contains("PE 1 (node) → PE 2 (node)", "1,001 bytes");
        assertThat(browser.shownCells()).isEqualTo("0-3 x 0-3");
        browser.press("ArrowRight", "ArrowRight");
        assertThat(browser.shownCells()).isEqualTo("0-3 x 1-4");
        browser.press("-");
        assertThat(browser.shownCells()).isEqualTo("0-7 x 0-7");
        browser.press("Escape");
        assertThat(browser.shownCells()).isEqualTo("0-15 x 0-15");

        for (String chart : List.of("sizes-count", "sizes-bytes")) {
            browser.tabTo(chart);
            browser.press("End", "ArrowLeft");
            assertThat(browser.text("#tip")).contains("512 to 1,023 bytes", "Puts: 16, with 16,120 bytes");
        }
        browser.press("Tab");
        assertThat(browser.text("#tip")).isEmpty();
    }

    @Test
    void aDragThatEndsOutsideTheMapZoomsToItsEdge() throws IOException {
        open(ringOf16());

        browser.drag(browser.cell(10, 10), browser.cell(15, 15).plus(300, 200));
        assertThat(browser.shownCells()).isEqualTo("10-15 x 10-15");
        browser.drag(browser.cell(2, 2), new Point(2, 2));
        assertThat(browser.shownCells()).isEqualTo("10-12 x 10-12");
        browser.click("#unzoom");
        assertThat(browser.shownCells()).isEqualTo("0-15 x 0-15");
        browser.click("#zoom-in");
        assertThat(browser.shownCells()).isEqualTo("4-11 x 4-11");
    }

    @Test
    void fingersReadAndZoomTheMapOnAPhone() throws IOException {
        browser.resize(420, 2400, true);
        open(ringOf16());
        assertThat(overflow()).isZero();

        List<Point> tap = List.of(browser.cell(3, 4));
        browser.touch(tap, tap);
        assertThat(browser.text("#tip")).contains("PE 3 (node) → PE 4 (node)", "1,003 bytes");

        browser.touch(List.of(browser.cell(2, 4)), List.of(browser.cell(9, 11)));
        assertThat(browser.shownCells()).isEqualTo("2-9 x 4-11");

        Point centre = browser.cell(4, 4);
        List<Point> near = List.of(centre.plus(-30, 0), centre.plus(30, 0));
        List<Point> far = List.of(centre.plus(-60, 0), centre.plus(60, 0));
        browser.touch(near, far);
        assertThat(browser.shownCells()).isEqualTo("4-7 x 6-9");
        browser.touch(far, near);
        assertThat(browser.eval("trafficCard.map.rows.length").asInt()).isEqualTo(8);
    }

    @Test
    void addsUpWaitsOfSeveralKinds() throws IOException {
        open(new MadeUpRun(3, _ -> "node")
                .waits("main", Map.of(WaitKind.BARRIER, 230, WaitKind.LOCK, 220, WaitKind.WAIT_UNTIL, 210)));

        assertThat(browser.text("#findings")).startsWith("PEs spend 66% of their time waiting");
        assertThat(browser.text("#tiles")).contains("WAITING 66%");
    }

    @Test
    void finishIsNoCollectiveAndOnePeIsNoPair() throws IOException {
        open(new MadeUpRun(3, _ -> "node")
                .phase(
                        "main",
                        pe -> List.of(flow(0, PUT, 1, pe == 0 ? 8192 : 8)),
                        "finish",
                        CollectivePattern.NONE,
                        pe -> pe == 0 ? 1 : 900));

        assertThat(browser.text("#findings"))
                .contains("PE 0 keeps the others waiting")
                .doesNotContain("collective");
        assertThat(browser.text("#wait-legend")).isEqualTo("Waiting: finish() Working: Other code");
        assertThat(browser.text("#collectives")).isEqualTo("None");
        assertThat(browser.rows("pairs")).containsExactly("1 → 0 | shm | 8", "2 → 0 | shm | 8");
    }

    @Test
    void saysWhereEachPeOfAnUnfinishedJobStood() throws IOException {
        open(new MadeUpRun(3, _ -> "node")
                .phase("main", _ -> List.of(), pe -> pe == 0 ? 1 : 900)
                .endedEarly(pe -> pe == 0
                        ? new EarlyEnd(PHASE, false, "", "", 0)
                        : new EarlyEnd(PHASE, false, "barrier", "world", 890 * MILLIS)));

        assertThat(browser.text("#findings"))
                .contains("The job did not finish", PHASE, "PEs 1-2 were in barrier")
                .doesNotContain("work");
        assertThat(browser.rows("pes").get(0)).startsWith("0 | node | not in a wait or collective |");
        assertThat(browser.rows("pes").get(2)).startsWith("2 | node | in barrier (waited 890 ms) |");
    }

    /** PE 2 is slow in a loop that only the others have compiled. */
    private static MadeUpRun everyKindOfWork(String phase) {
        return new MadeUpRun(4, pe -> "node" + pe / 2 + ".cluster.example.org")
                .phase(
                        "main",
                        pe -> new MadeUpPhase()
                                .flow(pe ^ 1, OperationKind.HALO, 100, 800)
                                .flow(pe ^ 2, OperationKind.HANDLED_MESSAGE, 115_000, 4)
                                .flow(pe ^ 2, OperationKind.INTERNAL, 80, 6000)
                                .halos(pe == 2 ? 0 : 600)
                                .loop(
                                        HOST,
                                        200_000_000,
                                        pe == 2 ? 700 : 100,
                                        pe == 2 ? "not compiled: " + PHASE : MadeUpPhase.COMPILED)
                                .drains(50)
                                .handler(115_000, 23)
                                .calls("Solver.solve", 1, 20, 10, 80))
                .phase(
                        phase,
                        pe -> new MadeUpPhase()
                                .tasks(pe == 3 ? 0 : 45, pe == 3 ? 0 : 900, 100)
                                .flow(0, PUT, pe == 1 ? 1 : 0, 8));
    }

    @Test
    void showsHalosDrainsLoopsSolvesAndTasksUnderTheirOwnNames() throws IOException {
        open(everyKindOfWork("farm"));

        assertThat(browser.text("#wait-legend"))
                .isEqualTo(
                        "Waiting: Halos Drains Solves Task farms Working: Point loops Handlers Solves Tasks Other code");
        assertThat(browser.tipAt(browser.middleOf("#waits .column")))
                .contains("Halos: 600 ms", "Working in handlers: 23 ms");
        assertThat(browser.rows("loops"))
                .containsExactly(
                        "Loop at " + HOST + " | 250 ms | On 3 of 4 PEs | 700 ms (PE 2) | 800,000,000 | 1.3 ns");
        assertThat(browser.text("#why-plain")).endsWith("was not compiled: " + PHASE + ".");
        assertThat(browser.rows("handlers"))
                .containsExactly("Handler of mailbox 1 of Visit | 23 ms | 23 ms (PE 0) | 460,000 | 200 ns");
        assertThat(browser.rows("tasks"))
                .contains(
                        "0 | node0.cluster.example.org | 45 | 20 ms | 900 ms | 100 ms (10%)",
                        "3 | node1.cluster.example.org | 0 | – | 0 ns | 100 ms (100%)");

        browser.choose("phase", "farm");
        assertThat(browser.text("#loop-card") + browser.text("#handler-card")).isEmpty();
    }

    @Test
    void opensOnAllTrafficAndCountsEachMessageOnce() throws IOException {
        open(everyKindOfWork("farm"));

        assertThat(browser.chosen("kind")).isEqualTo("All traffic");
        assertThat(browser.text("#tiles"))
                .contains("MESSAGES 460,401 mailbox messages: 460,000 halos: 400 puts: 1", "2,160,008 bytes");
        browser.choose("kind", "The library's transfers");
        assertThat(browser.text("#tiles")).contains("MESSAGES 320 the library's transfers");
    }

    @Test
    void allTrafficOfRelease110IncludesItsMailboxes() {
        browser.open(addressOf(RecordedRun.read(RunFiles.find(Path.of("src/test/fixtures/1.1.0/mail")))));

        assertThat(browser.text("#tiles")).contains("the library's transfers: 132", "53 KiB");
    }

    @ParameterizedTest
    @CsvSource({"1320,600", "1320,320", "360,600"})
    void theKeyboardsCursorStaysInALowWindow(int width, int height) throws IOException {
        browser.resize(width, height, false);
        open(new MadeUpRun(64, _ -> "node").phase("main", pe -> List.of(flow(pe ^ 1, PUT, 1, 8)), _ -> 5));

        browser.tabTo("waits");
        assertThat(browser.eval("isInSight(document.querySelector('#waits .current'))")
                        .asBoolean())
                .isTrue();
        browser.tabTo("map");
        for (String key :
                "Home PageDown PageDown PageDown PageDown End + PageUp PageUp PageUp PageUp Escape".split(" ")) {
            assertThat(browser.eval("nextFrame().then(cursorIsInSight)").asBoolean())
                    .as("before " + key)
                    .isTrue();
            browser.press(key);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 700, 1320})
    void aRowKeepsItsNameAndItsTimeInSight(int width) throws IOException {
        browser.resize(width, 600, false);
        open(everyKindOfWork("A_phase_with_a_name_that_goes_on_and_on_".repeat(3) + " and then some more"));

        assertThat(overflow()).isZero();
        for (String table : List.of("loops", "handlers", "tasks", "pes", "collectives", "phases")) {
            String last = "[...byId('" + table + "').rows].at(-1)";
            browser.eval(last + ".cells[0].scrollIntoView({block: 'center'})");
            if (!table.equals("tasks") && !table.equals("pes")) {
                assertThat(browser.eval("isInSight(" + last + ".cells[1])").asBoolean())
                        .as("the time in " + table)
                        .isTrue();
            }
            browser.eval("byId('" + table + "').parentElement.scrollLeft = 10000");
            assertThat(browser.eval("isInSight(" + last + ".cells[0])").asBoolean())
                    .as("the name in " + table)
                    .isTrue();
        }
    }

    @Test
    void opensAProfileOfTheFirstRelease() {
        browser.open(addressOf(RecordedRun.read(RunFiles.find(Path.of("src/test/fixtures/1.0.0")))));
        browser.choose("kind", "Puts");

        assertThat(browser.text("#tiles")).contains("MESSAGES 33", "2,640 bytes");
        assertThat(browser.text("#wait-legend")).contains("Other collectives", "finish()");
        assertThat(browser.rows("phases")).hasSize(3);
    }

    @Test
    void staysReadableAt256PesWithOneMissing() throws IOException {
        new MadeUpRun(256, pe -> "node" + pe / 32)
                .phase("main", pe -> List.of(flow(pe ^ 16, PUT, 10, pe == 200 ? 1 << 20 : 1024)), _ -> 5)
                .write(folder.resolve("run"), 1);
        Files.delete(folder.resolve("run.77.jprof"));
        browser.open(addressOf(RecordedRun.read(RunFiles.find(folder))));

        assertThat(browser.eval("trafficCard.map.cell").asDouble()).isGreaterThanOrEqualTo(2.5);
        assertThat(overflow()).isZero();
        assertCoolerInTurn("200, 216", "100, 116", "100, 140");
        assertThat(browser.text("#warnings")).contains("PE 77");
        assertThat(browser.tipAt(browser.cell(77, 5))).contains("no profile of PE 77");
        assertThat(browser.rows("pes").get(77)).isEqualTo("77 | node2 | – | – | – | – | 10,240");
        JsonNode gaps = browser.eval("""
                [...document.querySelectorAll("#waits text[text-anchor=middle]")]
                  .map(label => label.getBoundingClientRect())
                  .flatMap((box, i, boxes) => i > 0 ? [box.left - boxes[i - 1].right] : [])
                """);
        assertThat(gaps).hasSizeGreaterThanOrEqualTo(15).allMatch(gap -> gap.asDouble() >= 0);

        browser.drag(browser.cell(196, 212), browser.cell(203, 219));
        assertThat(browser.shownCells()).isEqualTo("196-203 x 212-219");
        assertThat(browser.tipAt(browser.cell(4, 4))).contains("PE 200 (node6) → PE 216 (node6)", "10 MiB");
    }
}
