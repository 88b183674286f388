package org.jshmem.tests.launcher;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** bin/jshmem in a toy checkout, with stand-ins for Maven and the JDKs. */
class ScriptTest {
    @TempDir
    Path folder;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.resolve("my checkout");
        write(checkout.resolve("pom.xml"), "");
        write(checkout.resolve("tools/distribution/pom.xml"), "");
        write(checkout.resolve("tools/build/Tool.java"), "");
        source = write(checkout.resolve("module/src/main/A.java"), "one");
        Files.copy(
                Checkout.JSHMEM, Files.createDirectory(checkout.resolve("bin")).resolve("jshmem"), COPY_ATTRIBUTES);
        write(folder.resolve("path/mvn"), """
                #!/bin/sh
                echo build >>../builds
                echo chatter
                grep -q broken module/src/main/* && { echo 'A.java:1: error'; exit 1; }
                sleep 0.2
                mkdir -p target/image/lib && touch target/image/lib/a.jar
                """);
        jdk("path", "17.0.2");
        Files.createSymbolicLink(folder.resolve("path/java"), folder.resolve("path/bin/java"));
        jdk("jdks/eight", "1.8.0_402");
        jdk("jdks/new one", "25.0.1");
    }

    @Test
    void itBuildsQuietlyOnceAndAgainWhenASourceChangesOrGoes() throws IOException {
        Result first = jshmem().run().expectSuccess();
        assertThat(first.out()).isEqualTo("java 25.0.1\n");
        assertThat(first.err()).isEmpty();
        jshmem().run().expectSuccess();
        assertThat(builds()).isEqualTo(1);

        write(source, "two");
        jshmem().run().expectSuccess();
        Files.delete(source);
        jshmem().run().expectSuccess();
        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void twoStartsAtOnceShareOneBuild() throws IOException {
        try (Running one = jshmem().start();
                Running two = jshmem().start()) {
            one.await().expectSuccess();
            two.await().expectSuccess();
        }
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildIsShownAndNothingStaleRuns() throws IOException {
        jshmem().run().expectSuccess();
        write(source, "broken");
        for (int i = 0; i < 2; i++) {
            Result result = jshmem().run().expectStatus(1);
            assertThat(result.out()).isEmpty();
            assertThat(result.err()).contains("A.java:1: error", "the build failed");
        }
    }

    @Test
    void javaHomeWinsIfItIsNewEnough() throws IOException {
        assertThat(jshmem().env("JAVA_HOME", jdk("mine", "26-ea").toString())
                        .run()
                        .out())
                .isEqualTo("java 26-ea\n");
        assertThat(jshmem().env("JAVA_HOME", jdk("old", "21").toString()).run().out())
                .isEqualTo("java 25.0.1\n");
    }

    @Test
    void withoutAJdkItSaysHowToGetOne() throws IOException {
        Path tools = provide(folder.resolve("tools"), "readlink");

        Result result =
                jshmem().env("JSHMEM_JDKS", "").env("PATH", tools.toString()).run();

        assertThat(result.expectStatus(1).err()).contains("found no JDK 25", "Install one", "JAVA_HOME");
    }

    /** With a PATH that has the usual tools, but no Java of this machine. */
    private Command jshmem() throws IOException {
        Path tools = folder.resolve("path");
        if (!Files.exists(tools.resolve("find"))) {
            provide(tools, "readlink find cksum sort flock mkdir rm mv head grep sleep touch");
        }
        return Command.of(checkout.resolve("bin/jshmem").toString(), "samples")
                .env("JAVA_HOME", null)
                .env("JSHMEM_JDKS", folder.resolve("none") + ":" + folder.resolve("jdks"))
                .env("PATH", tools.toString());
    }

    /** Scripts that run this machine's tools: JUnit warns of every link that leads out of a temporary folder. */
    private static Path provide(Path tools, String names) throws IOException {
        String script = "for t in " + names + "; do command -v $t; done";
        for (String tool :
                Command.of("bash", "-ec", script).run().expectSuccess().outLines()) {
            write(tools.resolve(Path.of(tool).getFileName()), "#!/bin/sh\nexec '" + tool + "' \"$@\"\n");
        }
        return tools;
    }

    private int builds() throws IOException {
        return Files.readAllLines(folder.resolve("builds")).size();
    }

    private Path jdk(String name, String version) throws IOException {
        Path home = folder.resolve(name);
        write(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
        write(home.resolve("bin/javac"), "");
        write(home.resolve("bin/java"), "#!/bin/sh\necho java " + version + "\n");
        return home;
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
