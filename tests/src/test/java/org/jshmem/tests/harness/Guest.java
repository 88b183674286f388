package org.jshmem.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * A virtual machine that has run a script as root, with no network but its own. It sees this host's {@code /usr}, the JDK
 * as {@code /jdk}, and one folder as {@code /share}. JSHMEM and the test classes are the jars in {@code /share/lib}.
 */
public final class Guest {
    private static final Path IMAGE = Path.of("/var/cache/jshmem-guest");

    private final Path share;
    private final Result machine;

    private Guest(Path share, Result machine) {
        this.share = share;
        this.machine = machine;
    }

    /** Boots the guest, and returns when the script has ended. */
    public static Guest run(Path share, URL script) throws IOException {
        assumeTrue(Files.isReadable(IMAGE.resolve("initrd")), "run .ci/install-guest first");
        try (InputStream text = script.openStream()) {
            Files.copy(text, share.resolve("boot.sh"));
        }
        copyClassPath(Files.createDirectory(share.resolve("lib")));
        String readOnly = ",security_model=none,readonly=on,multidevs=remap";
        Result machine = Command.of("qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-smp", "2", "-m", "1024")
                .args("-nic", "none", "-nographic", "-no-reboot")
                .args("-kernel", IMAGE + "/vmlinuz", "-initrd", IMAGE + "/initrd")
                .args("-append", "console=ttyS0 quiet panic=-1 mitigations=off")
                .args("-virtfs", "local,mount_tag=usr,path=/usr" + readOnly)
                .args("-virtfs", "local,mount_tag=jdk,path=" + System.getProperty("java.home") + readOnly)
                .args("-virtfs", "local,mount_tag=share,security_model=none,path=" + share)
                .limit(Duration.ofMinutes(15))
                .run()
                .expectSuccess();
        return new Guest(share, machine);
    }

    /**
     * What a step of the script left in NAME.status and NAME.out. The status is -1 if it never ended. The result's
     * stderr is the output of the script itself, and of the kernel.
     */
    public Result step(String name) throws IOException {
        String status = read(name + ".status").strip();
        return new Result(
                List.of(name),
                status.isEmpty() ? -1 : Integer.parseInt(status),
                read(name + ".out"),
                read("boot.out") + machine.out(),
                machine.took());
    }

    private String read(String name) throws IOException {
        return Files.exists(share.resolve(name)) ? Files.readString(share.resolve(name)) : "";
    }

    /** As jars, since the guest is slow to look for a class in many folders. */
    private static void copyClassPath(Path lib) throws IOException {
        String[] entries = Checkout.classPath().split(File.pathSeparator, -1);
        ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
        for (int i = 0; i < entries.length; i++) {
            Path entry = Path.of(entries[i]);
            Path copy = lib.resolve(i + ".jar");
            if (Files.isDirectory(entry)) {
                // With the module's descriptor at its root, the tool would check the jar as a module.
                String[] words = Stream.concat(
                                Stream.of("-c0Mf", copy.toString()),
                                Stream.of("org", "META-INF")
                                        .filter(name -> Files.exists(entry.resolve(name)))
                                        .flatMap(name -> Stream.of("-C", entry.toString(), name)))
                        .toArray(String[]::new);
                assertThat(words.length == 2 ? 0 : jar.run(System.out, System.err, words))
                        .isZero();
            } else if (Files.exists(entry)) {
                Files.copy(entry, copy);
            }
        }
    }
}
