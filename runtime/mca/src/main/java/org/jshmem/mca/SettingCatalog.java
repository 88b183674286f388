package org.jshmem.mca;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jspecify.annotations.Nullable;

/** All known settings, by name. */
final class SettingCatalog {
    /** Groups of two modules that every job has. Whichever module's list of services survives a merge, one is lost. */
    private static final List<String> WITNESSES =
            List.of("org.jshmem.bootstrap.job.BootstrapSettings", "org.jshmem.spml.SpmlSettings");

    private final Map<String, Setting<?>> byName = new TreeMap<>();
    private final Set<String> prefixes = new HashSet<>();

    SettingCatalog(Iterable<SettingGroup> groups) {
        for (SettingGroup group : groups) {
            for (Setting<?> setting : group.settings()) {
                if (byName.put(setting.name(), setting) != null) {
                    throw new IllegalStateException("the setting " + setting.name() + " is defined twice");
                }
                prefixes.add(prefix(setting.name()));
            }
        }
    }

    static SettingCatalog installed() {
        List<SettingGroup> groups = new ArrayList<>();
        List<String> unlisted = new ArrayList<>(WITNESSES);
        for (SettingGroup group : ServiceLoader.load(SettingGroup.class, SettingCatalog.class.getClassLoader())) {
            groups.add(group);
            unlisted.remove(group.getClass().getName());
        }
        for (String name : unlisted) {
            if (SettingCatalog.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
                throw Fault.badInput("JSHMEM cannot find its own parts. If they were merged into one jar, the files in"
                        + " META-INF/services must be merged too: use the Shade plugin's ServicesResourceTransformer.");
            }
        }
        return new SettingCatalog(groups);
    }

    Collection<Setting<?>> all() {
        return byName.values();
    }

    @Nullable
    Setting<?> find(String name) {
        return byName.get(name);
    }

    /** Whether a name is in our part of a name space that we share with the user's program. */
    boolean claims(String name) {
        return byName.containsKey(name) || (name.contains("_") && prefixes.contains(prefix(name)));
    }

    String suggest(String name) {
        return Spelling.suggest(name, byName.keySet());
    }

    private static String prefix(String name) {
        int end = name.indexOf('_');
        return end < 0 ? name : name.substring(0, end);
    }
}
