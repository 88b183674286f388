package org.jshmem.launcher.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables as the user had them, before bin/jshmem saved some under other names to keep them from this JVM. */
public final class UserEnvironment {
    private static final String SAVED = "JSHMEM_JOB_SAVED_";

    private UserEnvironment() {}

    public static Map<String, String> get() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        restore(variables);
        return variables;
    }

    /** Gives the saved variables their names back. One that was saved empty was not set. */
    public static void restore(Map<String, String> variables) {
        for (String key : List.copyOf(variables.keySet())) {
            if (key.startsWith(SAVED)) {
                String value = variables.remove(key);
                variables.compute(
                        key.substring(SAVED.length()), (_, _) -> value == null || value.isEmpty() ? null : value);
            }
        }
    }

    /** Whether bin/jshmem chose C.UTF-8, because on this host the user's locale has only ASCII. */
    static boolean localeWasReplaced() {
        return System.getenv(SAVED + "LC_ALL") != null;
    }

    /** Those that reach the PEs of other hosts without {@code -x}. */
    public static Map<String, String> forAllHosts() {
        Map<String, String> variables = get();
        variables.keySet().removeIf(name -> !isSameOnAllHosts(name) && !JvmOptions.VARIABLES.contains(name));
        return variables;
    }

    /** Whether the launcher's value holds even if that is none, whatever a host's login scripts set. */
    static boolean isSameOnAllHosts(String name) {
        return PeLocale.isVariable(name) || name.startsWith("SHMEM_") || name.startsWith("SMA_");
    }
}
