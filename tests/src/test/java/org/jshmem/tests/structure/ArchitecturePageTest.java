package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;

/** docs/architecture.md calls classes and methods by the names that they have. */
class ArchitecturePageTest {
    /** {@code Type} or {@code Type.method} in backticks. A word in capitals alone is no class. */
    private static final Pattern NAME = Pattern.compile("`@?([A-Z]\\w*[a-z]\\w*(?:\\.[a-z]\\w*)?)[`(]");

    /** The JDK's classes, and one that is generated from a template. */
    private static final Set<String> WITHOUT_SOURCE = Set.of("MemorySegment", "VarHandle", "SymmetricLongArray");

    @Test
    void everyClassAndMethodThatItNamesExists() throws IOException {
        List<String> named = NAME.matcher(Files.readString(Checkout.ROOT.resolve("docs/architecture.md")))
                .results()
                .map(match -> match.group(1))
                .filter(name -> !WITHOUT_SOURCE.contains(name))
                .toList();
        Map<String, Path> sources = sourcesByFileName();

        List<String> missing = new ArrayList<>();
        for (String name : named) {
            String[] parts = name.split("\\.");
            Path source = sources.get(parts[0] + ".java");
            if (source == null
                    || (parts.length == 2 && !Files.readString(source).contains(" " + parts[1] + "("))) {
                missing.add(name);
            }
        }
        assertThat(missing).isEmpty();
        assertThat(named).contains("Team", "Port.store");
    }

    private static Map<String, Path> sourcesByFileName() throws IOException {
        Map<String, Path> sources = new HashMap<>();
        try (Stream<Path> modules = Files.walk(Checkout.ROOT, 2)) {
            for (Path folder : modules.map(module -> module.resolve("src"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(folder)) {
                    files.forEach(file -> sources.put(file.getFileName().toString(), file));
                }
            }
        }
        return sources;
    }
}
