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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** docs/architecture.md and the pages of docs/internals call classes and their members by the names that they have. */
class DocumentedNamesTest {
    /** {@code Type} or {@code Type.member} in backticks. A word in capitals alone is no class. */
    private static final Pattern NAME = Pattern.compile("`@?([A-Z]\\w*[a-z]\\w*(?:\\.\\w+)?)[`(]");

    private static final Pattern DECLARATION = Pattern.compile("\\b(?:class|interface|record|enum) ([A-Z$][\\w$]*)");
    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*");
    private static final List<String> TEMPLATE_TYPES = List.of("Byte", "Short", "Int", "Long", "Float", "Double");
    private static final Set<String> OF_THE_JDK = Set.of("Math", "MemorySegment", "SSLEngine", "VarHandle");

    /** For each class, nested ones too, the code of the files that declare it. */
    private static final Map<String, String> CODE = new HashMap<>();

    @BeforeAll
    static void readSources() throws IOException {
        try (Stream<Path> modules = Files.walk(Checkout.ROOT, 2)) {
            for (Path folder : modules.map(module -> module.resolve("src"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.filter(path -> path.toString().matches(".*\\.java(\\.tmpl)?"))
                            .toList()) {
                        index(COMMENT.matcher(Files.readString(file)).replaceAll(""));
                    }
                }
            }
        }
    }

    private static void index(String code) {
        DECLARATION
                .matcher(code)
                .results()
                .flatMap(match ->
                        TEMPLATE_TYPES.stream().map(type -> match.group(1).replace("$Type$", type)))
                .distinct()
                .forEach(name -> CODE.merge(name, code, String::concat));
    }

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> internals = Files.list(Checkout.ROOT.resolve("docs/internals"))) {
            return Stream.concat(Stream.of(Checkout.ROOT.resolve("docs/architecture.md")), internals.toList().stream());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyClassAndMemberThatItNamesExists(Path page) throws IOException {
        List<String> missing = new ArrayList<>();
        for (String name : NAME.matcher(Files.readString(page))
                .results()
                .map(match -> match.group(1))
                .toList()) {
            String[] parts = name.split("\\.");
            String code = CODE.get(parts[0]);
            boolean exists = code != null
                    && (parts.length == 1
                            || Pattern.compile(" " + parts[1] + "\\b")
                                    .matcher(code)
                                    .find());
            if (!exists && !OF_THE_JDK.contains(parts[0])) {
                missing.add(name);
            }
        }
        assertThat(missing).as("unknown names in %s", page).isEmpty();
    }
}
