package org.jshmem.mca;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * The checked value of every setting. Strongest first: explicit values (the builder, {@code --mca}), system properties,
 * {@code JSHMEM_<NAME>} variables, the user's parameter file, the default.
 */
public final class Settings {
    private static final String VARIABLE_PREFIX = "JSHMEM_";
    private static final String DEFAULT_ORIGIN = "default";
    private static final int MAX_SKIPPED = 1000;
    private static final int SKIPPED_SHOWN = 8;
    private static final Pattern SHELL_VARIABLE = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)})");

    /** A value as the user spelt it, and where. */
    record GivenValue(String text, String origin) {}

    private final SettingCatalog catalog;
    private final Map<String, GivenValue> given = new HashMap<>();

    private final String home;

    /** The names in the file whose lines are for Open MPI alone. */
    private final Set<String> skipped = new LinkedHashSet<>();

    private Settings(SettingCatalog catalog, String home) {
        this.catalog = catalog;
        this.home = home;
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
        Path file = Path.of(home(System.getenv()), ".jshmem", "mca-params.conf");
        return read(SettingCatalog.installed(), file, variables, properties);
    }

    /** The given values over the defaults, whatever this JVM's surroundings say. */
    public static Settings of(Map<String, String> explicit) {
        return new Settings(SettingCatalog.installed(), home(System.getenv())).with(explicit, "the program");
    }

    /** The variable that sets a setting. */
    public static String variable(String name) {
        return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT);
    }

    static Settings read(
            SettingCatalog catalog, Path file, Map<String, String> variables, Map<String, String> properties) {
        Settings settings = new Settings(catalog, home(variables));
        if (Files.exists(file)) {
            ParameterFile.read(file, (name, value) -> settings.setFromFile(name, value, variables));
        }
        for (Setting<?> setting : catalog.all()) {
            for (String variable : setting.variables().reversed()) {
                String text = variables.get(variable);
                if (text != null) {
                    settings.set(setting.name(), new GivenValue(text, "the variable " + variable));
                }
            }
        }
        variables.forEach((variable, text) -> {
            if (variable.startsWith(VARIABLE_PREFIX)) {
                settings.setIfOurs(
                        variable.substring(VARIABLE_PREFIX.length()), new GivenValue(text, "the variable " + variable));
            }
        });
        properties.forEach((name, text) -> settings.setIfOurs(name, new GivenValue(text, "-D" + name)));
        return settings;
    }

    /** These settings with some values replaced. */
    public Settings with(Map<String, String> values, String origin) {
        Settings copy = new Settings(catalog, home);
        copy.skipped.addAll(skipped);
        copy.given.putAll(given);
        values.forEach((name, text) -> copy.set(name, new GivenValue(text, origin)));
        return copy;
    }

    /** These settings as a JVM with more {@code -D} properties would see them: other programs' names are skipped. */
    public Settings withProperties(Map<String, String> properties) {
        Settings copy = with(Map.of(), "");
        properties.forEach((name, text) -> copy.setIfOurs(name, new GivenValue(text, "-D" + name)));
        return copy;
    }

    /** Parses on each call: read a setting once, at set-up. */
    public <T> T get(Setting<T> setting) {
        return setting.parser().apply(text(setting));
    }

    public String text(Setting<?> setting) {
        GivenValue value = given.get(setting.name());
        return value == null ? setting.defaultText() : value.text();
    }

    /** Where the value came from, such as "-Dspml" or "default". */
    public String origin(Setting<?> setting) {
        GivenValue value = given.get(setting.name());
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

    /** What one PE of a job should say about the lines of the file that were skipped, if any were. */
    public Optional<String> warning() {
        if (skipped.isEmpty()) {
            return Optional.empty();
        }
        String more = skipped.size() > SKIPPED_SHOWN ? " and " + (skipped.size() - SKIPPED_SHOWN) + " more" : "";
        return Optional.of("~/.jshmem/mca-params.conf has lines for what JSHMEM lacks, which are skipped: "
                + skipped.stream().limit(SKIPPED_SHOWN).map(TextFile::excerpt).collect(Collectors.joining(", "))
                + more + ".");
    }

    /** Java takes user.home from the password file, but to a user "~" is $HOME. */
    private static String home(Map<String, String> variables) {
        return variables.getOrDefault("HOME", System.getProperty("user.home", "."));
    }

    /** The file may be a copy of a site's file for Open MPI, and no shell has seen its paths. */
    private void setFromFile(String spelt, GivenValue value, Map<String, String> variables) {
        String name = spelt.toLowerCase(Locale.ROOT);
        String text = OpenMpiNames.usablePart(name, value.text());
        if (text == null
                || skipped.contains(name)
                || (catalog.find(name) == null && OpenMpiNames.isForeign(name, catalog))) {
            if (skipped.add(text == null ? name + " = " + value.text() : name) && skipped.size() > MAX_SKIPPED) {
                throw Fault.badInput(
                        value.origin() + ": over " + MAX_SKIPPED + " settings are not JSHMEM's. Is it the right file?");
            }
            return;
        }
        if (name.matches(".*_(dir|file|filename)") || text.matches("\\$\\{?HOME}?/.*")) {
            text = SHELL_VARIABLE
                    .matcher(text)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            variables.getOrDefault(found.group(found.group(1) != null ? 1 : 2), found.group())));
        }
        set(spelt, new GivenValue(text, value.origin()));
    }

    private void setIfOurs(String name, GivenValue value) {
        if (catalog.claims(name.toLowerCase(Locale.ROOT))) {
            set(name, value);
        }
    }

    private void set(String name, GivenValue value) {
        Setting<?> setting = catalog.find(name.toLowerCase(Locale.ROOT));
        if (setting == null) {
            throw Fault.badInput("Unknown setting '" + TextFile.excerpt(name) + "' (from " + value.origin() + ")."
                    + catalog.suggest(name) + " 'jshmem info' lists all settings.");
        }
        String typed = value.text().strip();
        String text = typed.equals("~") || typed.startsWith("~/") ? home + typed.substring(1) : typed;
        try {
            var _ = setting.parser().apply(text);
        } catch (IllegalArgumentException e) {
            throw Fault.badInput("Bad value '" + TextFile.excerpt(text) + "' for " + setting.name() + " (from "
                    + value.origin() + "): " + e.getMessage());
        }
        given.put(setting.name(), new GivenValue(text, value.origin()));
    }
}
