package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;

/** Holds the compiled modules to the table in docs/architecture.md. */
class ModulesTest {
    private static List<String> find(String regex, String file) throws IOException {
        return Pattern.compile(regex, Pattern.MULTILINE)
                .matcher(Files.readString(Checkout.ROOT.resolve(file)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<String> table() throws IOException {
        return find("^\\| `([a-z/-]+)` \\|", "docs/architecture.md");
    }

    private static Path classes(String folder) {
        return Checkout.ROOT.resolve(folder).resolve("target/classes");
    }

    private static List<String> withCode() throws IOException {
        return table().stream()
                .filter(folder -> Files.isDirectory(Checkout.ROOT.resolve(folder + "/src/main/java")))
                .toList();
    }

    private static ModuleDescriptor descriptor(String folder) {
        return ModuleFinder.of(classes(folder)).findAll().iterator().next().descriptor();
    }

    private static List<String> uses(ModuleDescriptor module) {
        return module.requires().stream()
                .map(ModuleDescriptor.Requires::name)
                .filter(name -> name.startsWith("org.jshmem"))
                .toList();
    }

    @Test
    void theTableListsTheBuildsModulesInOrder() throws IOException {
        assertThat(table()).isNotEmpty().isEqualTo(find("<module>(.*)</module>", "pom.xml"));
    }

    @Test
    void aModuleUsesOnlyThoseAboveItAndOnlyTheApiKnowsTheTransports() throws IOException {
        List<String> above = new ArrayList<>();
        for (String folder : withCode()) {
            ModuleDescriptor module = descriptor(folder);
            assertThat(uses(module)).as(folder).isSubsetOf(above);
            if (!folder.equals("shmem-api")) {
                assertThat(uses(module)).as(folder).noneMatch(name -> name.startsWith("org.jshmem.transport"));
            }
            above.add(module.name());
        }
    }

    @Test
    void onlyTheApiPackagesArePublic() throws IOException {
        assertThat(withCode().stream()
                        .flatMap(folder -> descriptor(folder).exports().stream())
                        .filter(export -> !export.isQualified())
                        .map(ModuleDescriptor.Exports::source))
                .containsExactlyInAnyOrder(
                        "org.jshmem",
                        "org.jshmem.buffers",
                        "org.jshmem.data",
                        "org.jshmem.solvers",
                        "org.jshmem.junit");
    }

    @Test
    void theClassPathAndTheModulePathSeeTheSameServices() throws IOException {
        for (String folder : withCode()) {
            Map<String, List<String>> declared = new TreeMap<>();
            descriptor(folder)
                    .provides()
                    .forEach(service -> declared.put(service.service(), sorted(service.providers())));
            Map<String, List<String>> listed = new TreeMap<>();
            Path services = classes(folder).resolve("META-INF/services");
            try (Stream<Path> files = Files.exists(services) ? Files.list(services) : Stream.empty()) {
                for (Path file : files.toList()) {
                    listed.put(file.getFileName().toString(), sorted(Files.readAllLines(file)));
                }
            }
            assertThat(listed).as(folder).isEqualTo(declared);
        }
    }

    @Test
    void noTwoClassesShareAName() throws IOException {
        List<String> names = new ArrayList<>();
        for (String folder : withCode()) {
            try (Stream<Path> files = Files.walk(classes(folder))) {
                files.map(file -> file.getFileName().toString())
                        .filter(name -> name.matches("(.*\\$)?[A-Z]\\w*\\.class"))
                        .forEach(name -> names.add(name.substring(name.lastIndexOf('$') + 1)));
            }
        }
        // Users know these public classes by their outer class. One of the two Grids is Team.Grid.
        names.removeAll(List.of("Builder.class", "Function.class", "Function2d.class", "Function3d.class"));
        names.remove("Grid.class");
        assertThat(names).contains("Team.class").doesNotHaveDuplicates();
    }

    private static List<String> sorted(List<String> names) {
        return names.stream().sorted().toList();
    }
}
