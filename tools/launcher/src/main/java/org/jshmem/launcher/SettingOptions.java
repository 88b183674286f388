package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import picocli.CommandLine.Option;

/** The two ways to give a setting on the command line. */
final class SettingOptions {
    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            mapFallbackValue = "",
            description = "A setting, or a system property for the program.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "A setting, as Open MPI spells it.")
    private List<String> pairs = new ArrayList<>();

    /** Those that have been warned of. */
    private final Set<String> ignored = new HashSet<>();

    /** Gives a setting on the user's behalf. */
    void set(String name, String value) {
        pairs.addAll(List.of(name, value));
    }

    /** Checks all settings, from every source. */
    Settings load() {
        return load(Map.of());
    }

    /** The same for PEs that get these variables too. */
    Settings load(Map<String, String> variables) {
        return Settings.loadWithVariables(variables).withProperties(properties).with(mca(), "--mca");
    }

    /** The same, as a JVM takes them. */
    List<String> jvmFlags() {
        Map<String, String> all = new LinkedHashMap<>(properties);
        all.putAll(mca());
        return all.entrySet().stream()
                .map(entry -> "-D" + entry.getKey() + "=" + entry.getValue())
                .toList();
    }

    private Map<String, String> mca() {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            String name = pairs.get(i).toLowerCase(Locale.ROOT);
            Optional<String> ours = ForeignSettings.ownName(name);
            if (ours.isPresent()) {
                values.put(ours.get(), pairs.get(i + 1));
            } else if (ignored.add(name)) {
                Log.warn("--mca " + TextFile.excerpt(name) + " is ignored: only Open MPI has it."
                        + (List.of("pml", "btl", "mtl").contains(name) ? " Here, spml chooses the transports." : ""));
            }
        }
        return values;
    }
}
