package org.jshmem.tests.harness;

import java.nio.file.Path;
import java.time.Duration;

/**
 * This Maven run's archive, unpacked and with its start-up caches. A job from it takes half the CPU time of one on
 * JSHMEM_CLASSPATH. It is made at first use.
 */
final class PreparedRelease {
    static final Path JSHMEM = install();

    private PreparedRelease() {}

    private static Path install() {
        Path home = Checkout.ROOT.resolve("tests/target/installed");
        String script = """
                rm -rf "$0" && mkdir "$0" && tar xzf "$1" -C "$0" --strip-components=1 && "$0/bin/jshmem" prepare""";
        Command.of("sh", "-c", script, home.toString(), Checkout.ARCHIVE.toString())
                .limit(Duration.ofMinutes(5))
                .run()
                .expectSuccess();
        return home.resolve("bin/jshmem");
    }
}
