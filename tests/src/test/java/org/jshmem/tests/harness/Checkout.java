package org.jshmem.tests.harness;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where this Maven run keeps things. */
public final class Checkout {
    public static final Path ROOT = Path.of(System.getProperty("jshmem.checkout", ".."))
            .toAbsolutePath()
            .normalize();
    public static final Path JSHMEM = ROOT.resolve("bin/jshmem");
    public static final Path ARCHIVE =
            ROOT.resolve("tools/distribution/target/jshmem-" + System.getProperty("jshmem.version") + ".tar.gz");
    public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private static final Predicate<String> FOR_TESTS = Pattern.compile(
                    "(/test-classes|/shmem-junit/target/classes|/tests/target/classes|-tests\\.jar"
                            + "|/(shmem-junit|junit|jqwik|assertj|byte-buddy|opentest4j|apiguardian)[^/]*\\.jar)$")
            .asPredicate();

    private Checkout() {}

    /** JSHMEM, its command and its libraries: the value for JSHMEM_CLASSPATH. */
    public static String productClassPath() {
        return entries().filter(FOR_TESTS.negate()).collect(joining(File.pathSeparator));
    }

    /** Whether JSHMEM is in jars, as under {@code mvn package} or {@code verify}. */
    public static boolean isPackaged() {
        return productClassPath().contains("/launcher/target/launcher-");
    }

    /** The test classes and AssertJ. */
    public static String testClassPath() {
        return entries()
                .filter(entry -> entry.endsWith("/tests/target/test-classes") || entry.contains("/assertj-core"))
                .collect(joining(File.pathSeparator));
    }

    /** Both of the above. */
    public static String classPath() {
        return productClassPath() + File.pathSeparator + testClassPath();
    }

    private static Stream<String> entries() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty());
    }
}
