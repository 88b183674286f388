package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that give a PE's JVM its settings, flags and variables. */
final class PeOptions {
    @Mixin
    private SettingOptions settingOptions = new SettingOptions();

    @Option(names = "-J", paramLabel = "FLAG", description = "A flag for every PE's JVM, such as -J-Xmx2g.")
    private List<String> jvmFlags = new ArrayList<>();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Give a variable to the PEs on all hosts.")
    private List<String> exports = new ArrayList<>();

    SettingOptions settings() {
        return settingOptions;
    }

    /** From {@code -J}, {@code -D} and {@code --mca}. */
    List<String> jvmFlags() {
        for (String flag : jvmFlags) {
            if (!flag.startsWith("-") && !flag.startsWith("@") && !flag.contains("=")) {
                throw Fault.badInput("'" + TextFile.excerpt(flag) + "' is no JVM flag. Keep the dash after -J, and "
                        + "join a flag to its value: -J-Xmx2g, -J--add-modules=jdk.incubator.vector.");
            }
        }
        return Stream.concat(jvmFlags.stream(), settingOptions.jvmFlags().stream())
                .toList();
    }

    Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            String value = parts.length > 1 ? parts[1] : System.getenv(export);
            if (parts[0].isEmpty()) {
                throw Fault.badInput(
                        "Bad value '" + TextFile.excerpt(export) + "' for -x: expected NAME or NAME=VALUE.");
            } else if (value == null) {
                Log.warn("-x " + TextFile.excerpt(export) + ": that variable is not set, so the PEs do not get it.");
            } else {
                variables.put(parts[0], value);
            }
        }
        return variables;
    }
}
