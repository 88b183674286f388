package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive as a user has it: unpacked in a path with spaces, linked to, and run from another folder. */
class ReleaseArchiveTest {
    private static final String TOP = "jshmem-" + System.getProperty("jshmem.version");

    @TempDir
    static Path folder;

    private static Path home;
    private static Path link;
    private static Path elsewhere;

    @BeforeAll
    static void unpack() throws IOException {
        assumeTrue(Checkout.isPackaged(), "needs 'mvn package' or 'verify'");
        Path parent = Files.createDirectory(folder.resolve("my tools"));
        Command.of("tar", "xzf", Checkout.ARCHIVE.toString()).in(parent).run().expectSuccess();
        home = parent.resolve(TOP);
        link = Files.createSymbolicLink(folder.resolve("jshmem"), folder.relativize(home.resolve("bin/jshmem")));
        elsewhere = Files.createDirectory(folder.resolve("my work"));
    }

    private static Command jshmem(String... args) {
        return Command.of(link.toString()).args(args).in(elsewhere);
    }

    @Test
    void itsPagesLinkOnlyToFilesThatItHas() throws IOException {
        Pattern relativeLink = Pattern.compile("]\\(([\\w./-]+)[#)]");
        List<Path> targets = new ArrayList<>();
        try (Stream<Path> files = Files.walk(home)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                relativeLink
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(match -> targets.add(page.resolveSibling(match.group(1))));
            }
        }

        assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
    }

    @Test
    void itHasOneTopFolderAndNothingThatReportsHome() {
        List<String> names =
                Command.of("tar", "tzf", Checkout.ARCHIVE.toString()).run().outLines();

        assertThat(names)
                .allMatch(name -> name.startsWith(TOP + "/"))
                .contains(TOP + "/LICENSE", TOP + "/docs/reference/command-line.md")
                .anyMatch(name -> name.contains("/lib/chronicle-bytes"))
                .noneMatch(name -> name.matches(".*/lib/(chronicle-analytics|junit|jna-5\\.5\\.).*"));
        assertThat(jshmem("--version").run().out()).isEqualTo(TOP.replace("jshmem-", "JSHMEM ") + "\n");
    }

    @Test
    void itsJavadocLinksFromOneModuleToAnother() {
        assertThat(home.resolve("javadoc/shmem-api/org/jshmem/Shmem.html")).isNotEmptyFile();
        for (String page : List.of("shmem-data/org/jshmem/data/DoubleGrid", "shmem-junit/org/jshmem/junit/ShmemTest")) {
            assertThat(home.resolve("javadoc/" + page + ".html"))
                    .content()
                    .contains("\"../../../../shmem-api/org/jshmem/Shmem.html\"");
        }
        assertThat(home.resolve("javadoc/shmem-solvers/org/jshmem/solvers/DenseVector.html"))
                .content()
                .contains("\"../../../../shmem-api/org/jshmem/Team.html\"")
                .contains("\"../../../../shmem-data/org/jshmem/data/DistributedVector.html\"");
    }

    @Test
    void aSampleRunsHereAndOnAnotherHost() throws IOException {
        Result result = jshmem("run", "--host", "localhost:2,far")
                .args(FakeHosts.options(folder, ""))
                .args("--sample", "hello")
                .run();

        assertThat(result.expectSuccess().outLines()).hasSizeGreaterThanOrEqualTo(3);
        assertThat(result.err()).isEmpty();
    }

    @Tag("slow")
    @Test
    void anEditedSampleRunsInPlaceOfTheShippedOne() throws IOException {
        Path source = home.resolve("samples/org/jshmem/samples/Hello.java");
        String text = Files.readString(source).replaceFirst("void main\\(.*\\{", "$0 IO.println(\"edited\");");

        Result result = jshmem("run", "-n", "2", Files.writeString(source, text).toString())
                .run();

        assertThat(result.expectSuccess().outLines())
                .filteredOn("edited"::equals)
                .hasSize(2);
    }

    @Tag("slow")
    @Test
    void theClassPathServesPlainJava() throws IOException {
        Files.writeString(elsewhere.resolve("App.java"), """
                void main() {
                    org.jshmem.Shmem.run(shmem -> IO.println("of " + shmem.nPes()));
                }
                """);
        String classPath = jshmem("classpath").run().expectSuccess().out().strip();

        Result result = Command.of(Checkout.JAVA.toString(), "-cp", classPath, "-Dshmem_pes=2", "App.java")
                .in(elsewhere)
                .run();

        assertThat(result.expectSuccess().outLines()).containsExactly("of 2", "of 2");
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void onceItIsPreparedPesUseTheirCacheAndNoFlagMakesThemComplain() throws IOException {
        assertThat(jshmem("prepare").run().expectSuccess().err()).isEmpty();
        Files.writeString(elsewhere.resolve("Cached.java"), "void main() { org.jshmem.Shmem.run(_ -> {}); }");

        // In this mode a JVM refuses to start unless it can use the cache.
        jshmem("run", "-n", "2", "-J-XX:AOTMode=on", "Cached.java").run().expectSuccess();
        String loaded = jshmem("run", "-n", "1", "-J-Xlog:class+load", "--sample", "hello")
                .run()
                .out();
        assertThat(loaded).containsPattern("org.jshmem.Shmem source: shared objects file");

        for (String flag : List.of("-Xshare:off", "-XX:+UseZGC", "-XX:+UseParallelGC", "-Xmx40g", "--enable-preview")) {
            Result result =
                    jshmem("run", "-n", "1", "-J" + flag, "--sample", "hello").run();
            assertThat(result.expectSuccess().outLines()).as(flag).hasSize(1);
            assertThat(result.err()).as(flag).isEmpty();
        }
    }

    @Tag("slow")
    @Test
    void theShellCompletesCommandsOptionsSamplesAndSettings() {
        String script = """
                source "$1/completion/jshmem.bash"
                try() { COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _jshmem; echo "${COMPREPLY[@]}"; }
                try cla; try run --max; try run --sample sten; try run -Dplm_ti
                """;

        Result result = Command.of("bash", "-c", script, link.toString(), home.toString())
                .run();

        assertThat(result.outLines()).containsExactly("classpath", "--max-restarts", "stencil", "-Dplm_timeout");
    }
}
