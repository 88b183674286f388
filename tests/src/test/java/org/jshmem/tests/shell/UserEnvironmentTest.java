package org.jshmem.tests.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's JVM options, locale and folder names. */
@Tag("slow")
class UserEnvironmentTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void jvmOptionsReachAllPesAndNeitherTheLauncherNorAHelper(String variable) throws IOException {
        Result result = Command.jshmem("run", "--host", "localhost,far")
                .args(FakeHosts.options(folder, ""))
                .program(ShellProgram.class, "describe")
                .env(variable, "-XX:+UseG1GC -XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5 -Xlog:gc -Dmy.colour='sea green'")
                .run()
                .expectSuccess();

        assertThat(result.outLines())
                .filteredOn(line -> line.matches("heap=128 .* colour=sea green"))
                .hasSize(2);
        assertThat(result.outLines())
                .filteredOn(line -> line.contains("Using G1"))
                .hasSize(2);
        assertThat(result.errLines())
                .filteredOn(line -> line.contains("Picked up"))
                .hasSize(2);
    }

    @Test
    void aSettingAmongTheJvmOptionsReachesTheLauncher() {
        Result result = Command.jshmem("info", "plm_timeout")
                .env("JAVA_TOOL_OPTIONS", "-Xmx1m -Dplm_timeout=77")
                .run();

        assertThat(result.expectSuccess().out()).contains("77");
    }

    /** Only the launcher's host has the locale. Java goes by its name, so a copy of another will do. */
    @Test
    void remotePesHaveTheLaunchersLocaleAndShmemVariables() throws IOException {
        Command.of("cp", "-RL", "/usr/lib/locale/C.utf8", folder + "/tr_TR.UTF-8")
                .run()
                .expectSuccess();
        Result result = Command.jshmem("run", "--host", "localhost,far", "--bind-to", "none")
                .args(FakeHosts.options(folder, "set -- SHMEM_DEBUG=1 LC_TIME=C \"$@\""))
                .program(ShellProgram.class, "describe")
                .under(
                        "env",
                        "-u",
                        "LC_ALL",
                        "-u",
                        "LC_CTYPE",
                        "-u",
                        "LC_MESSAGES",
                        "LANG=tr_TR.UTF-8",
                        "LOCPATH=" + folder)
                .env("SHMEM_INFO", "1")
                .run()
                .expectSuccess();

        assertThat(result.outLines())
                .hasSize(2)
                .allMatch(line -> line.contains("locale=tr_TR encoding=UTF-8 info=1 debug=null"));
    }

    /** The names are printf's formats, since this JVM's own locale may be unable to spell them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            C           | caf\\303\\251 \\360\\237\\230\\200
            xx_YY.UTF-8 | caf\\303\\251 %%41#?;$*\\047\\042\\134\\012!
            C.UTF-8     | 12:30
            """)
    void anyCharacterMayNameTheProgramsFolderAndTheTemporaryOne(String locale, String name) throws IOException {
        assertThat(runIn(locale, name).expectSuccess().outLines()).containsExactly("2", "2");
    }

    @Test
    void aNameThatIsNoTextIsBlamedOnTheLocale() throws IOException {
        assertThat(runIn("C.UTF-8", "caf\\351").expectFailure().err()).contains("no text in this locale");
    }

    @Test
    void aClassFolderThatJavaCannotLoadFromIsBlamedOnItsName() {
        Result result = Command.jshmem("run", "-n", "1", "App")
                .under("sh", "-c", """
                        odd=$(printf '\\360\\237\\230\\200')
                        mkdir "$odd" && touch "$odd/App.class" && CLASSPATH=$odd "$@"
                        rm -r "$odd"
                        """, "sh")
                .in(folder)
                .run();

        assertThat(result.err()).contains("such as an emoji");
    }

    private Result runIn(String locale, String name) throws IOException {
        Files.writeString(
                folder.resolve("App.java"), "void main() { org.jshmem.Shmem.run(s -> IO.println(Part.size(s))); }");
        Files.writeString(
                folder.resolve("Part.java"), "class Part { static int size(org.jshmem.Shmem s) { return s.nPes(); } }");
        return Command.jshmem("run", "--host", "localhost,far", "-cp", ".")
                .args(FakeHosts.options(folder, ""))
                .args("App.java")
                .under("sh", "-c", """
                        odd=$PWD/$(printf "$0")
                        mkdir "$odd" && mv *.java "$odd" && cd "$odd" && TMPDIR=$odd "$@"
                        status=$?
                        rm -r "$odd"
                        exit $status""", name)
                .env("LC_ALL", locale)
                .in(folder)
                .run();
    }
}
