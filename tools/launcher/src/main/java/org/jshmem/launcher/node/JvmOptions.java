package org.jshmem.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options that the user gives a PE's JVM, in variables, flags and the files that those name. A JVM lets its command
 * line win over the variables, so a default of ours yields to them only by being left out.
 */
public record JvmOptions(List<String> words) {
    /** In the order in which a JVM reads them. */
    static final List<String> VARIABLES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Pattern WORD = Pattern.compile("#.*|((?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++)");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern FILE = Pattern.compile("(?:@|-XX:VMOptionsFile=)(.+)");
    /** Settings, which have no dot, and what tells the launcher where files are and how to use the network. */
    private static final Pattern FOR_LAUNCHER =
            Pattern.compile("-D([^.=]+|java\\.io\\.tmpdir|user\\.home|(?:java|jdk)\\.net\\.[^=]+)=(.*)");

    public static JvmOptions of(Map<String, String> variables, List<String> flags) {
        List<String> words = new ArrayList<>();
        VARIABLES.forEach(name -> words.addAll(split(variables.getOrDefault(name, ""))));
        words.addAll(flags);
        for (String word : List.copyOf(words)) {
            Matcher file = FILE.matcher(word);
            if (file.matches()) {
                words.addAll(split(read(Path.of(file.group(1)))));
            }
        }
        return new JvmOptions(List.copyOf(words));
    }

    /** Takes over the system properties that concern the launcher too. */
    public void setLauncherProperties() {
        for (String word : words) {
            Matcher property = FOR_LAUNCHER.matcher(word);
            if (property.matches()) {
                System.setProperty(property.group(1), property.group(2));
            }
        }
    }

    /** Those of our defaults to which the user gives no value. */
    public List<String> withoutOverridden(List<String> defaults) {
        return defaults.stream()
                .filter(flag -> words.stream().noneMatch(word -> name(word).equals(name(flag))))
                .toList();
    }

    boolean hasAny(String... prefixes) {
        return words.stream().anyMatch(word -> List.of(prefixes).stream().anyMatch(word::startsWith));
    }

    boolean steersTheJit() {
        return anyMatches("-XX:.*(CompileCommand|CompileThreshold|Directives|Tier).*|-Xint|-Xcomp");
    }

    boolean anyMatches(String regex) {
        return words.stream().anyMatch(Pattern.compile(regex).asMatchPredicate());
    }

    private static String name(String flag) {
        return flag.replace("-XX:+", "-XX:").replace("-XX:-", "-XX:").split("=", 2)[0];
    }

    private static List<String> split(String text) {
        return WORD.matcher(text)
                .results()
                .filter(match -> match.group(1) != null)
                .map(match -> QUOTED.matcher(match.group()).replaceAll("$1$2"))
                .toList();
    }

    private static String read(Path file) {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        } catch (IOException e) {
            // The PE's JVM says what is wrong with it.
            return "";
        }
    }
}
