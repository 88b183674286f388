package org.jshmem.tests.grids;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.spi.ToolProvider;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A point loop is compiled however its program is started, or else runs as it is. */
@Tag("slow")
class LoopLaunchTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";
    private static final String IMPORTS = "import org.jshmem.*; import org.jshmem.data.*;\n";
    private static final String SUM = "sum 56.0";

    private static final String MAIN = """
            public class Main {
                private record Rate(double value) {}

                public static void main(String[] args) {
                    if (args.length > 0) {
                        IO.readln("waiting\\n");
                    }
                    Shmem.builder().set("loops_compile", "always").set("loops_verbose", "1").run(shmem -> {
                        Rate rate = new Rate(2);
                        DoubleGrid u = DoubleGrid.builder(shmem, 1, 8).build();
                        IO.println("sum " + u.points().sum(p -> rate.value() * p.j()));
                    });
                }
            }
            """;

    @TempDir
    Path folder;

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static void assertCompiled(Command command) {
        Result result = command.run().expectSuccess();
        assertThat(result.out() + result.err()).contains(SUM, "was compiled");
    }

    @Test
    void fromASourceFile() throws IOException {
        String file = write("Main.java", IMPORTS + MAIN);
        assertCompiled(Command.jshmem("run", "-n", "2", file).withFullJit());
        assertCompiled(Command.java(VECTORS, file));
    }

    @Test
    void inJShell() throws IOException {
        String script = write("loop.jsh", IMPORTS + MAIN + "Main.main(new String[0]);\n/exit\n");
        String jshell = Checkout.JAVA.resolveSibling("jshell").toString();
        assertCompiled(
                Command.of(jshell, "--execution", "local", "-J" + VECTORS, "-J-Djava.util.prefs.userRoot=" + folder)
                        .args("--class-path", Checkout.productClassPath(), script));
    }

    @Test
    void inANamedModule() throws IOException {
        String descriptor =
                write("module-info.java", "module app { requires org.jshmem.data; opens app to org.jshmem; }");
        String main = write("Main.java", "package app;" + IMPORTS + MAIN);
        Path classes = folder.resolve("classes");
        runTool("javac", "-p", Checkout.productClassPath(), "-d", "" + classes, descriptor, main);
        String modules = Checkout.productClassPath() + File.pathSeparator + classes;
        assertCompiled(Command.of("" + Checkout.JAVA, VECTORS, "-p", modules, "-m", "app/app.Main"));
    }

    @Test
    void withoutTheVectorApiOrUnderADebuggerThereIsNoWarning() throws IOException {
        String file = write("Plain.java", IMPORTS + """
                void main() {
                    Shmem.builder().pes(1).run(shmem -> {
                        long[] count = {0};
                        DoubleGrid.builder(shmem, 100, 100).build().points().repeat(2000, p -> count[0]++);
                    });
                }
                """);
        String debugger = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
        assertThat(errorsOf(Command.java(VECTORS, file))).containsOnlyOnce("cannot be compiled");
        assertThat(errorsOf(Command.java(file))).doesNotContain("compiled");
        assertThat(errorsOf(Command.java(VECTORS, debugger, file))).doesNotContain("compiled");
    }

    private static String errorsOf(Command command) {
        return command.withFullJit().run().expectSuccess().err();
    }

    @Test
    void aJarThatIsBuiltAgainDuringTheJobIsNotRead() throws IOException {
        Path classes = folder.resolve("classes");
        Path jar = folder.resolve("app.jar");
        runTool("javac", "-cp", Checkout.productClassPath(), "-d", "" + classes, write("Main.java", IMPORTS + MAIN));
        runTool("jar", "cf", "" + jar, "-C", "" + classes, ".");
        String path = Checkout.productClassPath() + File.pathSeparator + jar;
        try (Running job = Command.of("" + Checkout.JAVA, VECTORS, "-cp", path, "Main", "wait")
                .start()) {
            job.awaitLines("waiting", 1);
            Files.setLastModifiedTime(jar, FileTime.from(Instant.now()));
            job.stdin().close();
            assertThat(job.await().expectFailure().err()).contains("has been written since the job started");
        }
    }
}
