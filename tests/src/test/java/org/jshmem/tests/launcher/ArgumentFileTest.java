package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code jshmem jvm-options} prints. StartersTest gives it to the real starters. */
class ArgumentFileTest {
    /** Prints its JVM's flags, its class path and a property. */
    public static final class FlagsProgram {
        public static void main(String[] args) {
            Shmem.run(_ -> {
                ManagementFactory.getRuntimeMXBean().getInputArguments().forEach(IO::println);
                IO.println(System.getProperty("java.class.path"));
            });
        }
    }

    @Tag("slow")
    @Test
    void aJvmGetsFromTheFileAllThatTheLauncherGives(@TempDir Path folder) throws IOException {
        String odd = "-Dmy.text=a b #c \"d\" 'e' \\n\n@f";
        String options = Command.jshmem("jvm-options", "--pes-per-host", "1", "-J-Xmx64m", odd)
                .args("-cp", Checkout.testClassPath())
                .run()
                .expectSuccess()
                .out();
        Path file = Files.writeString(folder.resolve("pe.options"), options);

        var launched = Command.jshmem("run", "-n", "1", "--bind-to", "none", "-J-Xmx64m", odd)
                .withFullJit()
                .program(FlagsProgram.class)
                .run()
                .expectSuccess();
        var plain = Command.of("" + Checkout.JAVA, "@" + file, FlagsProgram.class.getName())
                .run()
                .expectSuccess();
        assertThat(plain.out()).contains(odd, "--add-modules=jdk.incubator.vector");
        assertThat(plain.outLines()).containsExactlyInAnyOrderElementsOf(launched.outLines());
    }

    @Test
    void theFlagsFollowTheHostThatIsDescribedAndYieldToTheUsers() {
        assertThat(Command.jshmem("jvm-options", "--cpus", "8")
                        .env("SLURM_NTASKS_PER_NODE", "4")
                        .run()
                        .outLines())
                .contains("-XX:MaxRAMPercentage=12.5")
                .doesNotContain("-XX:+UseSerialGC", "-XX:-BackgroundCompilation");
        assertThat(Command.jshmem("jvm-options", "--cpus", "8", "-J-XX:+UseZGC", "-Djvm_vector=false")
                        .run()
                        .out())
                .contains("-XX:-BackgroundCompilation", "-XX:+UseZGC")
                .doesNotContain("SerialGC", "incubator", "--class-path");
        assertThat(Command.jshmem("jvm-options", "--pes-per-host", "0")
                        .run()
                        .expectStatus(2)
                        .err())
                .contains("at least 1");
    }
}
