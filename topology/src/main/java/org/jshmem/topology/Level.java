package org.jshmem.topology;

import java.util.Locale;

/** The kinds of part that a machine is made of, from the usually largest to the smallest. */
public enum Level {
    PACKAGE,
    NUMA,
    L3CACHE,
    L2CACHE,
    L1CACHE,
    CORE,
    HWTHREAD;

    /** The name that users type. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
