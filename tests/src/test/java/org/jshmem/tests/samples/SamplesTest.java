package org.jshmem.tests.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.launcher.program.Sample;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Isolated
class SamplesTest {
    private static final Path SOURCES = Checkout.ROOT.resolve("samples/src/main/java/org/jshmem/samples");

    @TempDir
    Path folder;

    static Stream<String> names() {
        return Sample.all().stream().map(Sample::name);
    }

    static Stream<Arguments> shapes() {
        return Stream.of("shm", "tcp")
                .flatMap(spml -> IntStream.rangeClosed(1, 5).mapToObj(pes -> Arguments.of(pes, spml)));
    }

    /** The records sample needs JVM flags, and so has JVMs of its own. */
    private static Stream<Arguments> threadJobs(boolean quick) {
        return names().filter(name -> !name.equals("records"))
                .flatMap(name -> shapes().map(shape -> Arguments.of(name, shape.get()[0], shape.get()[1])))
                .filter(job -> quick == List.of("1 shm", "4 shm", "3 tcp").contains(job.get()[1] + " " + job.get()[2]));
    }

    static Stream<Arguments> someThreadJobs() {
        return threadJobs(true);
    }

    static Stream<Arguments> otherThreadJobs() {
        return threadJobs(false);
    }

    static Stream<String> withArguments() {
        return names().filter(name -> !name.equals("hello") && !name.equals("solve"));
    }

    @ParameterizedTest
    @MethodSource("someThreadJobs")
    void passesAsThreads(String name, int pes, String spml) throws Throwable {
        // Sizes that no PE count from 2 to 5 divides.
        List<String> args =
                switch (name) {
                    case "hello", "solve" -> List.of();
                    case "ring", "pi", "hash-table" -> List.of("23");
                    case "bfs", "word-count", "pagerank" -> List.of("7");
                    case "poisson" -> List.of("11");
                    case "heat", "shallow-water", "wave" ->
                        List.of("67", "5", folder.resolve(name).toString());
                    case "multigrid" -> List.of("23", folder.resolve(name).toString());
                    case "cg", "monte-carlo" -> List.of("7", folder.toString());
                    case "sort", "random-access", "index-gather" -> List.of("1001", "7");
                    default -> List.of("67", "5");
                };
        expectCorrect(name, pes, InProcessJob.run(pes, spml, Sample.named(name).mainClass(), args));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("otherThreadJobs")
    void passesInTheOtherShapes(String name, int pes, String spml) throws Throwable {
        passesAsThreads(name, pes, spml);
    }

    @ParameterizedTest
    @CsvSource({
        "stencil, 9, 21 4",
        "stencil, 6, 15 3",
        "transpose, 3, 1 1",
        "wavefront, 4, 4 1",
        "sort, 5, 1 1",
        "bfs, 5, 1",
        "particles, 4, 1 1",
        "pi, 3, 1"
    })
    void passesAtItsLeastSize(String name, int pes, String args) throws Throwable {
        expectCorrect(
                name, pes, InProcessJob.run(pes, "shm", Sample.named(name).mainClass(), List.of(args.split(" "))));
    }

    @ParameterizedTest
    @MethodSource("withArguments")
    void refusesBadArguments(String name) {
        String main = Sample.named(name).mainClass();
        for (String bad : List.of("0", "-3", "1e3", "99999999999999999999")) {
            assertThatThrownBy(() -> InProcessJob.run(1, "shm", main, List.of(bad)))
                    .hasMessageContaining(bad + " is not a whole number from ")
                    .hasMessageContaining("Usage: " + name + " [");
        }
        assertThatThrownBy(() -> InProcessJob.run(1, "shm", main, List.of("9", "9", "9", "9", "9")))
                .hasMessageContaining("too many arguments");
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("shapes")
    void recordsPasses(int pes, String spml) {
        expectCorrect(
                "records",
                pes,
                launch("-n", "" + pes, "-Dspml=" + spml, "--sample", "records", "300")
                        .outLines());
    }

    @Test
    void solveAndPagerankReadMatrixMarketFiles() throws Throwable {
        String text = "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n1 2 2\n2 2 4\n";
        String file = Files.writeString(folder.resolve("a.mtx"), text).toString();
        assertThat(InProcessJob.run(3, "shm", Sample.named("solve").mainClass(), List.of(file))
                        .getFirst())
                .contains("correct, 0.500000 is the sum of x");
        // Page 1 keeps half of its own rank, so that is 0.075 / (1 - 0.85 / 2).
        assertThat(InProcessJob.run(3, "shm", Sample.named("pagerank").mainClass(), List.of("2", file))
                        .getFirst())
                .contains("correct, 0.86956521", "for page 2, 0.13043478");
    }

    @Test
    void wordCountReadsAFileAsItWasSaved() throws Throwable {
        Path text = Files.writeString(folder.resolve("text"), "\ufeffÉté, hiver\r\n\r\nété\tÉTÉ; hiver\r\nmai");
        assertThat(InProcessJob.run(3, "shm", Sample.named("word-count").mainClass(), List.of("2", text.toString())))
                .singleElement()
                .asString()
                .startsWith("word-count: 6 words on 3 PEs, led by [été 3, hiver 2]");
    }

    @Tag("slow")
    @Test
    void heatAndPoissonGiveTheSameBitsWithAndWithoutTheVectorApi() throws Throwable {
        InProcessJob.run(
                1,
                "shm",
                Sample.named("heat").mainClass(),
                List.of("150", "400", folder.resolve("plain").toString()));
        launchWithFullJit("-n", "3", "--sample", "heat", "150", "400", "vector");
        assertThat(folder.resolve("vector.npy")).hasSameBinaryContentAs(folder.resolve("plain.npy"));
        assertThat(folder.resolve("vector.png")).hasSameBinaryContentAs(folder.resolve("plain.png"));

        assertThat(launchWithFullJit("-n", "2", "--sample", "poisson", "150")
                        .outLines()
                        .getFirst()
                        .replace("2 PEs", "1 PEs"))
                .isEqualTo(InProcessJob.run(1, "shm", Sample.named("poisson").mainClass(), List.of("150"))
                        .getFirst());
    }

    /** The answers are NumPy's, from the textbook form of each scheme in doubles, and from a direct solve. */
    @ParameterizedTest
    @CsvSource({
        "shallow-water, 37 60, 1.1042688252242772, 1e-12",
        "wave, 37 105, 0.4906119079967254, 1e-4",
        "multigrid, 23, 0.021946541172740777, 1e-8"
    })
    void gridSamplesFindTheRightAnswer(String name, String sizes, double expected, double error) throws Throwable {
        List<String> args = new ArrayList<>(List.of(sizes.split(" ")));
        args.add(folder.resolve(name).toString());
        String line =
                InProcessJob.run(3, "shm", Sample.named(name).mainClass(), args).getFirst();
        assertThat(Double.parseDouble(line.replaceAll(".*, | at the .*", ""))).isCloseTo(expected, within(error));
        assertThat(folder.resolve(name + ".png")).isNotEmptyFile();
    }

    @Test
    void multigridConvergesForEverySize() throws Throwable {
        for (int size : new int[] {1, 2, 3, 4, 6, 16, 17, 50, 64, 96}) {
            List<String> args = List.of("" + size, folder.resolve("picture").toString());
            expectCorrect(
                    "multigrid",
                    3,
                    InProcessJob.run(3, "shm", Sample.named("multigrid").mainClass(), args));
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"shallow-water, 90 60", "wave, 150 120", "multigrid, 100"})
    void pointLoopsGiveTheSameBitsCompiledAndPlain(String name, String sizes) {
        String sample = " --sample " + name + " " + sizes;
        Result plain = launch(("-n 1 -Dloops_compile=never" + sample).split(" "));
        Result compiled = launchWithFullJit(("-n 3 -Dloops_compile=always -Dloops_verbose=1" + sample).split(" "));
        assertThat(compiled.outLines().getFirst().replace("3 PEs", "1 PEs"))
                .isEqualTo(plain.outLines().getFirst());
        assertThat(compiled.err())
                .containsPattern("the loop at \\w+.java:\\d+ was compiled")
                .doesNotContain("not compiled");
    }

    @Test
    void aCopyOfTheSourceRuns() throws IOException {
        Files.copy(SOURCES.resolve("StarStencil.java"), folder.resolve("StarStencil.java"));
        expectCorrect(
                "stencil", 4, launch("-n", "4", "StarStencil.java", "50", "10").outLines());
    }

    @Test
    void everySampleIsListedAndDocumented() throws IOException {
        try (Stream<Path> files = Files.list(SOURCES)) {
            assertThat(files.map(file -> "org.jshmem.samples."
                                    + file.getFileName().toString().replace(".java", ""))
                            .filter(name -> !name.endsWith("package-info")))
                    .containsExactlyInAnyOrderElementsOf(
                            Sample.all().stream().map(Sample::mainClass).toList());
        }
        assertThat(Files.readString(Checkout.ROOT.resolve("docs/guides/samples.md")))
                .contains(names().map(name -> "| `" + name).toList());
    }

    @Tag("slow")
    @Test
    void conjugateGradientsReachTheSameBitsAfterAKill() throws Throwable {
        String main = Sample.named("cg").mainClass();
        String undisturbed = InProcessJob.run(
                        3, "shm", main, List.of("50", folder.resolve("a").toString()))
                .getLast();

        Result restarted = launch("-n", "3", "-Dspml=tcp", "--max-restarts", "1", "--sample", "cg", "50", "b", "130");

        assertThat(restarted.err()).contains("PE 2");
        assertThat(restarted.outLines())
                .hasSize(2)
                .startsWith("cg: carrying on from step 100")
                .last()
                .asString()
                .startsWith(undisturbed.substring(0, undisturbed.indexOf("correct")));
        assertThat(folder.resolve("b")).isEmptyDirectory();
    }

    /** The particles check their own bits. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"heat, 300 %d plate", "particles, 20000 %d"})
    void reachesTheSameBitsOnAnotherPeCountAfterAKill(String name, String sizes) throws IOException {
        Path manifest = folder.resolve("saved/jshmem.manifest");
        String sample = " --oversubscribe --sample " + name + " " + sizes + " saved";
        try (Running job = Command.jshmem(
                        ("run -n 3" + sample).formatted(1_000_000).split(" "))
                .in(folder)
                .start()) {
            job.awaitUntil("a save", () -> Files.exists(manifest));
            job.signal("TERM");
            job.await().expectFailure();
        }
        int steps = Integer.parseInt(Files.readAllLines(manifest).get(2).substring("step ".length())) + 9;
        Result resumed = launchWithFullJit(("-n 2" + sample).formatted(steps).split(" "));
        expectCorrect(name, 2, resumed.outLines());
        assertThat(folder.resolve("saved")).isEmptyDirectory();
        if (name.equals("heat")) {
            launchWithFullJit("-n", "1", "--sample", "heat", "300", "" + steps, "undisturbed");
            assertThat(folder.resolve("plate.npy")).hasSameBinaryContentAs(folder.resolve("undisturbed.npy"));
        }
    }

    private Result launch(String... args) {
        return Command.jshmem("run").args(args).in(folder).run().expectSuccess();
    }

    private Result launchWithFullJit(String... args) {
        return Command.jshmem("run").args(args).withFullJit().in(folder).run().expectSuccess();
    }

    private static void expectCorrect(String name, int pes, List<String> lines) {
        if (name.equals("hello")) {
            assertThat(lines).hasSize(pes).doesNotHaveDuplicates().allMatch(line -> line.startsWith("Hello from PE "));
        } else if (List.of("shallow-water", "wave", "multigrid").contains(name)) {
            assertThat(lines).singleElement().asString().matches(name + ": .* " + pes + " PEs, -?\\d\\.\\d+ at the .+");
        } else {
            assertThat(lines)
                    .singleElement()
                    .asString()
                    .matches(name + ": .* " + pes + " PEs, .*correct, \\d+\\.\\d+ .+");
        }
    }
}
