package org.jshmem.tests.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.benchmarks.Bench;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The form of what {@code jshmem bench} prints. Its figures are no matter for a test. */
@Isolated
class BenchTest {
    private static final String BRIEFLY = " --scale 100000 --rounds 1 --warmup 0";

    @Test
    void tsvHasTheRowsOfTheYardstick() throws IOException {
        List<String> yardstick = Pattern.compile("measure\\(\"(\\w+)\"")
                .matcher(Files.readString(Checkout.ROOT.resolve("benchmarks/c/yardstick.c")))
                .results()
                .map(match -> match.group(1))
                .toList();

        Result result = launch("--format tsv" + BRIEFLY).expectSuccess();

        assertThat(names(result.outLines())).hasSize(11).isEqualTo(yardstick);
        assertThat(result.err()).isEmpty();
    }

    @Test
    void theTableHasTheChosenWorkloads() throws Throwable {
        List<String> lines = bench(3, "tcp", "GUPS pingpong,put1m --peer 2" + BRIEFLY);

        assertThat(lines).hasSize(5).first().asString().startsWith("3 PEs, PE 0 to PE 2 over tcp");
        assertThat(lines.get(1)).contains("ns/op", "GB/s", "bytes allocated/op");
        assertThat(lines.get(2)).matches("pingpong( +[0-9.]+){2}");
        assertThat(lines.get(3)).matches("put1m( +[0-9.]+){3}");
        assertThat(lines.get(4)).startsWith("gups ");
    }

    @ParameterizedTest
    @CsvSource({"2, shm", "3, tcp"})
    void programsReportTheirRows(int pes, String spml) throws Throwable {
        assertThat(names(bench(pes, spml, "programs histogram latency --format tsv" + BRIEFLY)))
                .containsExactly("histogram", "putSignal-hop", "mailbox-hop");
    }

    @Test
    void arrayProgramsCheckTheirAnswers() throws Throwable {
        assertThat(names(bench(2, "shm", "programs gather scatter addall scatter-small bare --format tsv" + BRIEFLY)))
                .containsExactly(
                        "gather", "scatter", "addall", "scatter-small", "addall-bare", "gather-bare", "histogram-bare");
    }

    @Test
    void gridProgramsCheckTheirAnswers() throws Throwable {
        assertThat(names(bench(3, "shm", "programs heat cg star --format tsv" + BRIEFLY)))
                .containsExactly("heat", "cg", "star");
    }

    @Tag("slow")
    @Test
    void farmsAndSortsCheckTheirAnswers(@TempDir Path folder) throws Throwable {
        assertThat(bench(3, "shm", "tasks tiny journal sort --scale 1000 --journal " + folder.resolve("journal")))
                .map(line -> line.replaceAll(":.*", ""))
                .containsExactly("tiny", "journal", "sort", "sort");
    }

    @Test
    void theSweepDoublesTheSize() throws Throwable {
        assertThat(names(bench(2, "shm", "sizes --max-bytes 40 --format tsv" + BRIEFLY)))
                .containsExactly("put/8", "get/8", "put/16", "get/16", "put/32", "get/32");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"shm, shared", "tcp, hierarchical"})
    void theCollectiveSweepSetsTheDefaultBesideEachAlgorithm(String spml, String ours) throws Throwable {
        List<String> expected = Stream.of(8, 32)
                .flatMap(size -> Stream.of("default", "linear", "bruck", "recursive_doubling", "ring", ours)
                        .map(algorithm -> "allgather/" + size + "/" + algorithm))
                .toList();

        List<String> lines = bench(3, spml, "collective allgather --max-bytes 40 --rounds 1 --micros 1 --format tsv");

        assertThat(names(lines)).isEqualTo(expected);
    }

    @Test
    void helpIsPrintedOnceWithAnExample() throws Throwable {
        assertThat(bench(2, "shm", "--help")).containsOnlyOnce("Example:");
        assertThat(bench(2, "shm", "sizes --help")).containsOnlyOnce("Example:");
    }

    @Tag("slow")
    @Test
    void mixedUseRunsOverBothTransports() {
        Result result = launch("-n 3 -Dspml_shm_group_size=2 --mixed --format tsv put8 --scale 1000 --warmup 100");
        assertThat(names(result.expectSuccess().outLines())).containsExactly("put8");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"put9 | put9", "-n 1 | takes two PEs", "--peer 2 | --peer must be from 1 to 1, not 2"})
    void badInputIsRefusedOnce(String args, String message) {
        assertThat(launch(args).expectStatus(2).err())
                .containsOnlyOnce("jshmem bench: ")
                .contains(message);
    }

    private static Result launch(String args) {
        return Command.jshmem("bench").args(args.split(" ")).run();
    }

    private static List<String> bench(int pes, String spml, String args) throws Throwable {
        return InProcessJob.run(pes, spml, Bench.class.getName(), List.of(args.split(" ")));
    }

    private static List<String> names(List<String> tsv) {
        assertThat(tsv).allMatch(line -> line.matches("\\S+\t\\d+\\.\\d\tns/op"));
        return tsv.stream().map(line -> line.split("\t")[0]).toList();
    }
}
