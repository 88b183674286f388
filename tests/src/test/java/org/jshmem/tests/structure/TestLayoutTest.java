package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;

/** The packages and programs of this module say what they are. */
class TestLayoutTest {
    private static final Path SOURCES = Checkout.ROOT.resolve("tests/src/test/java/org/jshmem/tests");
    private static final Path CLASSES = Checkout.ROOT.resolve("tests/target/test-classes");

    @Test
    void everyPackageSaysWhatItIsFor() throws IOException {
        try (Stream<Path> packages = Files.list(SOURCES)) {
            assertThat(packages.map(folder -> folder.resolve("package-info.java")))
                    .isNotEmpty()
                    .allMatch(Files::exists);
        }
    }

    @Test
    void everyProgramIsNamedAsOne() throws IOException, ClassNotFoundException {
        List<String> programs = new ArrayList<>();
        try (Stream<Path> files = Files.walk(CLASSES)) {
            for (Path file : files.filter(path -> path.toString().matches(".*/[A-Z][^/]*\\.class"))
                    .toList()) {
                String name = CLASSES.relativize(file)
                        .toString()
                        .replace(".class", "")
                        .replace('/', '.');
                Class<?> type = Class.forName(name, false, getClass().getClassLoader());
                if (Stream.of(type.getDeclaredMethods())
                        .anyMatch(method -> method.getName().equals("main"))) {
                    programs.add(name);
                }
            }
        }
        assertThat(programs).isNotEmpty().allMatch(name -> name.endsWith("Program"));
    }
}
