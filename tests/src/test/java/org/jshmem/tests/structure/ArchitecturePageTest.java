package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;

/** docs/architecture.md calls classes and methods by the names that they have. */
class ArchitecturePageTest {
    /** {@code Type} or {@code Type.method} in backticks. A word in capitals alone is no class. */
    private static final Pattern NAME = Pattern.compile("`@?([A-Z]\\w*[a-z]\\w*(?:\\.[a-z]\\w*)?)[`(]");

    /** The JDK's classes, and one that is compiled only with the transports' tests. */
    private static final Set<String> ELSEWHERE = Set.of("MemorySegment", "VarHandle", "TransportContract");

    @Test
    void everyClassAndMethodThatItNamesExists() throws IOException {
        Set<String> known = new HashSet<>(ELSEWHERE);
        try (Stream<Path> modules = Files.list(Checkout.ROOT)) {
            for (Path classes : modules.map(module -> module.resolve("target/classes"))
                    .filter(Files::isDirectory)
                    .toList()) {
                addNames(classes, known);
            }
        }
        List<String> named = NAME.matcher(Files.readString(Checkout.ROOT.resolve("docs/architecture.md")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(named).contains("Team", "Port.store");
        assertThat(named).filteredOn(name -> !known.contains(name)).isEmpty();
    }

    private static void addNames(Path classes, Set<String> names) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String type = file.getFileName().toString().replaceAll(".*\\$|\\.class", "");
                names.add(type);
                ClassFile.of()
                        .parse(file)
                        .methods()
                        .forEach(method -> names.add(type + "." + method.methodName().stringValue()));
            }
        }
    }
}
