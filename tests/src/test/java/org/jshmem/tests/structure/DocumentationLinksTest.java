package org.jshmem.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.harness.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's links lead somewhere, and the README or the overview of the code leads to every page. */
class DocumentationLinksTest {
    private static final Path README = Checkout.ROOT.resolve("README.md");
    private static final Path INTERNALS = Checkout.ROOT.resolve("docs/internals");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    private static List<Path> docs() throws IOException {
        try (Stream<Path> files = Files.walk(Checkout.ROOT.resolve("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of("README.md", "CONTRIBUTING.md", "benchmarks/README.md", "starter/README.md")
                        .map(Checkout.ROOT::resolve),
                docs().stream());
    }

    private static Stream<String> find(Pattern pattern, Path page) throws IOException {
        String prose = Files.readString(page).replaceAll("(?ms)^ *```.*?^ *```", "");
        return pattern.matcher(prose).results().map(match -> match.group(1));
    }

    /** The anchors that GitHub gives a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return find(HEADING, page)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : find(RELATIVE_LINK, page).toList()) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                broken.add(link);
            }
        }
        assertThat(broken).as("broken links in %s", page).isEmpty();
    }

    @Test
    void theReadmeLinksEveryPageForUsers() throws IOException {
        assertThat(linkedFrom(README))
                .containsAll(docs().stream()
                        .filter(page -> !page.startsWith(INTERNALS))
                        .toList());
    }

    @Test
    void theOverviewLinksEveryPageOfInternals() throws IOException {
        assertThat(linkedFrom(Checkout.ROOT.resolve("docs/architecture.md")))
                .containsAll(docs().stream()
                        .filter(page -> page.startsWith(INTERNALS))
                        .toList());
    }

    private static Stream<Path> linkedFrom(Path page) throws IOException {
        return find(RELATIVE_LINK, page).map(link -> page.resolveSibling(link.split("#", 2)[0]));
    }
}
