package org.jshmem.tests.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jshmem.launcher.program.SourceCompiler;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary.Failure;

/**
 * Every Java block of the manual is a whole source file: a program that runs on 3 PEs, or a test that passes. If the next
 * paragraph begins with "It prints `...`", the program must print that line.
 */
@Tag("slow")
class DocumentationTest {
    private static final Pattern BLOCK =
            Pattern.compile("^ *```java\\R(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern PRINTS = Pattern.compile("\\s*It prints\\s+`([^`]+)`");
    private static final Pattern CLASS = Pattern.compile("^ *(?:public |final )*class (\\w+)", Pattern.MULTILINE);
    private static final Pattern PACKAGE = Pattern.compile("^ *package ([\\w.]+);", Pattern.MULTILINE);

    record CodeBlock(Path page, long line, String source, String textAfter) {
        @Override
        public String toString() {
            return page + ":" + line;
        }
    }

    @TempDir
    Path folder;

    static List<CodeBlock> blocks() throws IOException {
        List<CodeBlock> blocks = new ArrayList<>();
        try (Stream<Path> top = Files.list(Checkout.ROOT);
                Stream<Path> docs = Files.walk(Checkout.ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                String text = Files.readString(page);
                for (Matcher m = BLOCK.matcher(text); m.find(); ) {
                    long line = text.substring(0, m.start()).lines().count() + 1;
                    blocks.add(
                            new CodeBlock(Checkout.ROOT.relativize(page), line, m.group(1), text.substring(m.end())));
                }
            }
        }
        return blocks;
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void compilesAndRuns(CodeBlock block) throws Exception {
        if (block.source().contains("org.jshmem.junit") || block.source().contains("org.junit")) {
            runAsTest(block.source());
        } else {
            List<String> printed = runAsProgram(block.source());
            Matcher promise = PRINTS.matcher(block.textAfter());
            if (promise.lookingAt()) {
                assertThat(printed).contains(promise.group(1).replace('\n', ' '));
            } else {
                assertThat(block.textAfter().stripLeading())
                        .as("output that is not given as: It prints `a line`")
                        .doesNotStartWith("It prints")
                        .doesNotStartWith("```\n");
            }
        }
    }

    /** Compiles as the launcher does, but in this JVM, whose compiler is warm. */
    private List<String> runAsProgram(String source) throws IOException {
        Path file = Files.writeString(folder.resolve("Example.java"), source);
        Path classes = folder.resolve("classes");
        UserProgram program = new SourceCompiler(file, List.of()).compile(classes, false, List.of());
        return Command.jshmem("run", "-n", "3", "-cp", classes.toString(), program.mainClass())
                .in(folder)
                .run()
                .expectSuccess()
                .outLines();
    }

    private void runAsTest(String source) throws Exception {
        Matcher name = CLASS.matcher(source);
        assertThat(name.find()).as("declares a class").isTrue();
        Path file = Files.writeString(folder.resolve(name.group(1) + ".java"), source);
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString());
        assertThat(status).as("javac's status").isZero();

        Matcher inPackage = PACKAGE.matcher(source);
        String className = (inPackage.find() ? inPackage.group(1) + "." : "") + name.group(1);
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selectClass(loader.loadClass(className)))
                                    .build(),
                            listener);
        }
        assertThat(listener.getSummary().getFailures())
                .map(Failure::getException)
                .isEmpty();
        assertThat(listener.getSummary().getTestsSucceededCount()).isPositive();
    }
}
