package org.jshmem.mca;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The checked value of every setting. Strongest first: explicit values (the builder, {@code --mca}), system properties,
 * {@code JSHMEM_<NAME>} variables, the user's parameter file, the default.
 */
public final class Settings {
    private static final String VARIABLE_PREFIX = "JSHMEM_";
    private static final String DEFAULT_ORIGIN = "default";

    /** A value as the user spelt it, and where. */
    record Given(String text, String origin) {}

    private final Catalog catalog;
    private final Map<String, Given> given = new HashMap<>();

    private Settings(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * Reads all sources.
     *
     * @param origin how messages name the source of the explicit values
     * @throws Fault for an unknown name or a bad value
     */
    public static Settings load(Map<String, String> explicit, String origin) {
        return loadWithVariables(Map.of()).with(explicit, origin);
    }

    /** Reads all sources as a child of this JVM would that gets these variables too. */
    public static Settings loadWithVariables(Map<String, String> more) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.putAll(more);
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        // Java takes user.home from the password file, but to a user "~" is $HOME.
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home", "."));
        Path file = Path.of(home, ".jshmem", "mca-params.conf");
        return read(Catalog.installed(), file, variables, properties);
    }

    /** The given values over the defaults, whatever this JVM's surroundings say. */
    public static Settings of(Map<String, String> explicit) {
        return new Settings(Catalog.installed()).with(explicit, "the program");
    }

    /** The variable that sets a setting. */
    public static String variable(String name) {
        return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT);
    }

    static Settings read(Catalog catalog, Path file, Map<String, String> variables, Map<String, String> properties) {
        Settings settings = new Settings(catalog);
        if (Files.exists(file)) {
            ParameterFile.read(file, settings::set);
        }
        for (Setting<?> setting : catalog.all()) {
            for (String variable : setting.variables().reversed()) {
                String text = variables.get(variable);
                if (text != null) {
                    settings.set(setting.name(), new Given(text, "the variable " + variable));
                }
            }
        }
        variables.forEach((variable, text) -> {
            if (variable.startsWith(VARIABLE_PREFIX)) {
                settings.setIfOurs(
                        variable.substring(VARIABLE_PREFIX.length()), new Given(text, "the variable " + variable));
            }
        });
        properties.forEach((name, text) -> settings.setIfOurs(name, new Given(text, "-D" + name)));
        return settings;
    }

    /** These settings with some values replaced. */
    public Settings with(Map<String, String> values, String origin) {
        Settings copy = new Settings(catalog);
        copy.given.putAll(given);
        values.forEach((name, text) -> copy.set(name, new Given(text, origin)));
        return copy;
    }

    /** These settings as a JVM with more {@code -D} properties would see them: other programs' names are skipped. */
    public Settings withProperties(Map<String, String> properties) {
        Settings copy = with(Map.of(), "");
        properties.forEach((name, text) -> copy.setIfOurs(name, new Given(text, "-D" + name)));
        return copy;
    }

    /** Parses on each call: read a setting once, at set-up. */
    public <T> T get(Setting<T> setting) {
        return setting.parser().apply(text(setting));
    }

    public String text(Setting<?> setting) {
        Given value = given.get(setting.name());
        return value == null ? setting.defaultText() : value.text();
    }

    /** Where the value came from, such as "-Dspml" or "default". */
    public String origin(Setting<?> setting) {
        Given value = given.get(setting.name());
        return value == null ? DEFAULT_ORIGIN : value.origin();
    }

    public boolean isSet(Setting<?> setting) {
        return given.containsKey(setting.name());
    }

    /** Every known setting, by name. */
    public List<Setting<?>> all() {
        return List.copyOf(catalog.all());
    }

    /** The settings that all PEs must agree on and that differ from their defaults, in a form that can be compared. */
    public SortedMap<String, String> uniformValues() {
        SortedMap<String, String> values = new TreeMap<>();
        for (Setting<?> setting : catalog.all()) {
            if (setting.uniform() && isSet(setting)) {
                Object value = get(setting);
                if (!value.equals(setting.parser().apply(setting.defaultText()))) {
                    values.put(setting.name(), value.toString());
                }
            }
        }
        return values;
    }

    private void setIfOurs(String name, Given value) {
        if (catalog.claims(name.toLowerCase(Locale.ROOT))) {
            set(name, value);
        }
    }

    private void set(String name, Given value) {
        Setting<?> setting = catalog.find(name.toLowerCase(Locale.ROOT));
        if (setting == null) {
            throw Fault.badInput("Unknown setting '" + TextFile.excerpt(name) + "' (from " + value.origin() + ")."
                    + catalog.suggest(name) + " 'jshmem info' lists all settings.");
        }
        String text = value.text().strip();
        try {
            var _ = setting.parser().apply(text);
        } catch (IllegalArgumentException e) {
            throw Fault.badInput("Bad value '" + TextFile.excerpt(text) + "' for " + setting.name() + " (from "
                    + value.origin() + "): " + e.getMessage());
        }
        given.put(setting.name(), new Given(text, value.origin()));
    }
}
