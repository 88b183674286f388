package org.jshmem.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;

/** One of the programs that come with JSHMEM. */
public record Sample(String name, String mainClass, String description) {
    private static final String LIST = "org/jshmem/samples/samples.tsv";

    public static List<Sample> all() {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(LIST)) {
            if (in == null) {
                throw new Fault(
                        Fault.FaultKind.SYSTEM, "This installation lacks the samples' jar. Install JSHMEM again.");
            }
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split("\t", 3))
                    .map(fields -> new Sample(fields[0], fields[1], fields[2]))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean exists(String name) {
        return ClassLoader.getSystemResource(LIST) != null
                && all().stream().anyMatch(sample -> sample.name.equalsIgnoreCase(name));
    }

    public static Sample named(String name) {
        List<Sample> all = all();
        return all.stream()
                .filter(sample -> sample.name.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Fault.badInput("There is no sample '" + TextFile.excerpt(name) + "'."
                        + Spelling.suggest(name, all.stream().map(Sample::name).toList())
                        + " 'jshmem samples' lists them."));
    }

    public UserProgram program(List<String> arguments) {
        return new UserProgram(Installation.tools(), List.of(), mainClass, arguments);
    }
}
