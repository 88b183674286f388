package org.jshmem.mca.errors;

/** Explanations that a {@code _verbose} setting asked for. They go to stderr whole, with no logging back end. */
public record Log(String prefix, int level) {
    public boolean enabled() {
        return level > 0;
    }

    public void say(String message) {
        if (enabled()) {
            System.err.println(prefix + message);
        }
    }

    /** Something the user should know whatever the verbosity. */
    public static void warn(String message) {
        System.err.println("jshmem: warning: " + message);
    }
}
