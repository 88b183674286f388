package org.jshmem.tests.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostSources;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Host, rank and allocation files at their limits, in a Java heap of 32 MiB. */
@Tag("slow")
class LargeListsTest {
    @TempDir
    private Path folder;

    /** Reads each file as the kind that its name starts with. */
    public static final class ListReaderProgram {
        public static void main(String[] args) {
            for (String name : args) {
                Optional<Path> file = Optional.of(Path.of(name));
                HostSources sources = new HostSources(
                        name.startsWith("grid") ? Map.of("PE_HOSTFILE", name) : Map.of(),
                        file.filter(_ -> name.startsWith("host")),
                        Optional.empty(),
                        file.filter(_ -> name.startsWith("rank")),
                        "login");
                try {
                    System.out.println(name + ": " + sources.read().hosts().size() + " hosts");
                } catch (Fault fault) {
                    System.out.println(fault.getMessage());
                }
            }
        }
    }

    @Test
    void eachIsReadOrClearlyRefused() throws IOException {
        Command command = Command.java("-Xmx32m", ListReaderProgram.class.getName())
                .args(write("host-short", 4 << 20, _ -> "a"))
                .args(write("host-blank", 8_000_000, i -> i == 0 ? "a" : ""))
                .args(write("host-repeats", 262_144, _ -> "a"))
                .args(write("host-many", 65_536, i -> "n" + i + " slots=2"))
                .args(write("host-wide", 1, _ -> "n".repeat(240) + "[1-65536].example"))
                .args(write("rank-high", 65_536, i -> "rank " + i + "=a slot=65535;65535"))
                .args(write("grid-slots", 262_144, _ -> "a 65536 q"));
        assertThat(command.in(folder).run().expectSuccess().out())
                .contains("host-short:262145: the list has more than 262144 entries", "host-blank: 1 hosts")
                .contains("host-repeats: 1 hosts", "host-many: 65536 hosts", "too large for the launcher's Java heap")
                .contains("rank-high: 1 hosts", "grid-slots: 1 hosts");
    }

    private String write(String name, int lines, IntFunction<String> line) throws IOException {
        try (var out = Files.newBufferedWriter(folder.resolve(name))) {
            for (int i = 0; i < lines; i++) {
                out.append(line.apply(i)).append('\n');
            }
        }
        return name;
    }
}
