package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteHostsTest {
    /** The launcher's folder, by a path that leads elsewhere on a fake host. */
    private static final String ONLY_HERE = "/proc/self/cwd";

    @TempDir
    Path folder;

    private Command run(String hosts, String login) throws IOException {
        return Command.jshmem("run", "--host", hosts).args(FakeHosts.options(folder, login));
    }

    @Test
    void eachHostGetsOneHelperAndEveryWordUnchanged() throws IOException {
        Result result = Command.jshmemOnClassPath("run", "--host", "a:2,b:1")
                .args(FakeHosts.options(folder, "echo \"welcome to $host\""))
                .args("-Dcolour=it's \"$red\"", "-x", "COLOUR")
                .env("COLOUR", "sea $green")
                .program(EchoProgram.class, ArgumentsTest.AWKWARD)
                .in(folder)
                .run()
                .expectSuccess();

        assertThat(result.outLines())
                .hasSize(3 * 4)
                .containsOnly(
                        ArgumentsTest.AWKWARD_ECHOED,
                        "property=it's \"$red\"",
                        "variable=sea $green",
                        "folder=" + folder.toRealPath());
        assertThat(result.errLines())
                .containsExactlyInAnyOrder("a: welcome to a", "b: welcome to b", "rank=0", "rank=1", "rank=2");
    }

    @Tag("slow")
    @Test
    void aHostGetsTheSettingsOfTheLaunchersFileAndLettersBeyondAscii() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve(".jshmem")).resolve("mca-params.conf"),
                "spml_base_verbose = 0x0\n");
        Path source = Files.writeString(folder.resolve("Show.java"), """
                void main(String[] args) {
                    IO.println(System.getenv("JSHMEM_SPML_BASE_VERBOSE") + " " + args[0]);
                }
                """);

        Result result = run("a", "")
                .args(source.toString())
                .under("sh", "-c", "exec \"$@\" \"$(printf 'gr\\303\\274n')\"", "sh")
                .env("HOME", folder.toString())
                .env("LC_ALL", "C.UTF-8")
                .run();

        assertThat(result.expectSuccess().out()).isEqualTo("0x0 grün\n");
    }

    @Tag("slow")
    @Test
    void aJarIsCarriedToAHostThatLacksIt() throws IOException {
        Jars.of(ClassOriginProgram.class, folder.resolve("my app.jar"));

        Result result =
                run("a", "").args("-jar", ONLY_HERE + "/my app.jar").in(folder).run();

        assertThat(result.expectSuccess().out()).contains("/carried/0-my%20app.jar");
    }

    @Tag("slow")
    @Test
    void aSourceFileIsCompiledHereAndCarried() throws IOException {
        Files.writeString(
                folder.resolve("Main.java"), "void main() { IO.println(Part.class.getResource(\"Part.class\")); }");
        Files.writeString(folder.resolve("Part.java"), "class Part {}");

        Result result = run("a", "TMPDIR='" + folder + "'")
                .args("Main.java")
                .env("TMPDIR", ONLY_HERE)
                .in(folder)
                .run();

        assertThat(result.expectSuccess().out()).contains("/carried/0-classes/Part.class");
        assertThat(folder).isDirectoryNotContaining("glob:**/jshmem-job-*");
    }

    @Tag("slow")
    @Test
    void hostsMayDifferInTopology() throws IOException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
        String login = "[ $host = small ] && wrapper=\"taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')\"";

        List<String> hosts = run("small:auto,big:auto", login)
                .args("--use-hwthread-cpus", "--dry-run", "--format", "tsv")
                .run()
                .expectSuccess()
                .outLines()
                .stream()
                .map(line -> line.split("\t")[1])
                .toList();

        assertThat(hosts).containsOnlyOnce("small");
        assertThat(hosts).filteredOn("big"::equals).hasSizeGreaterThan(1);
    }

    @Test
    void anUnreachableHostIsNamedWithItsAgentsWordsBeforeAnyPeStarts() throws IOException {
        Result result = run("localhost,down", "echo 'No route to host' >&2; exit 255")
                .program(EchoProgram.class)
                .run()
                .expectStatus(1);

        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .contains("down: No route to host", "Cannot start a helper on down", "exited with status 255");
    }

    @Tag("slow")
    @Test
    void aSilentHostIsGivenUp() throws IOException {
        Result result = run("mute", "exec sleep 100")
                .args("-Dplm_timeout=1")
                .program(EchoProgram.class)
                .run()
                .expectStatus(1);

        assertThat(result.err()).contains("Cannot start a helper on mute: no answer in 1 s (plm_timeout)");
    }
}
