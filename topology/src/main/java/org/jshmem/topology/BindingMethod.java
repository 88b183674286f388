package org.jshmem.topology;

import java.io.File;

/** How a host can bind a JVM to CPUs. */
public enum BindingMethod {
    /** Before the JVM starts, so that it sizes its thread pools and places its first pages accordingly. */
    TASKSET,
    /** From inside the JVM, thread by thread, when the PE joins its job. */
    LIBC,
    /** Not at all: only Linux binds. */
    NONE;

    static boolean onLinux() {
        return System.getProperty("os.name", "").equals("Linux");
    }

    static BindingMethod ofThisHost() {
        if (!onLinux()) {
            return NONE;
        }
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
            if (!folder.isEmpty() && new File(folder, "taskset").canExecute()) {
                return TASKSET;
            }
        }
        return LIBC;
    }
}
