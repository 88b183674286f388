package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;

/**
 * A virtual machine with Linux's NFS server and two clients, and no network but its own loopback. In it, {@code /srv} is
 * the server's folder. {@code /v3/0} and {@code /v3/1} are two hosts' mounts of that over NFS 3, and {@code /v4/0} and
 * {@code /v4/1} over NFS 4.2.
 */
final class NfsGuest {
    private static final Path IMAGE = Path.of("/var/cache/jshmem-nfs-guest");

    private final Path share;
    private final Result machine;

    private NfsGuest(Path share, Result machine) {
        this.share = share;
        this.machine = machine;
    }

    /** Boots the guest, and runs each program there on two PEs, with the arguments {@code /v3 /v4}. */
    static NfsGuest run(Path share, List<Class<?>> programs) throws IOException {
        assumeTrue(Files.isReadable(IMAGE.resolve("initrd")), "run .ci/install-file-systems first");
        try (InputStream script = Objects.requireNonNull(NfsGuest.class.getResourceAsStream("nfs-boot.sh"))) {
            Files.copy(script, share.resolve("boot.sh"));
        }
        Files.write(
                share.resolve("programs"), programs.stream().map(Class::getName).toList());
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
        return new NfsGuest(share, machine);
    }

    /** Fails, showing the program's output, unless it ended with status 0. */
    void expectSuccess(Class<?> program) throws IOException {
        assertThat(read(program.getName() + ".status").strip())
                .as(
                        "%s%n--- boot%n%s%n--- console%n%s",
                        read(program.getName() + ".out"), read("boot.out"), machine.out())
                .isEqualTo("0");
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
