package org.jshmem.topology;

import java.util.Locale;

/** The kinds of part that a machine is made of, from the usually largest to the smallest. */
public enum TopologyLevel {
    PACKAGE(LocalityBit.PACKAGE),
    NUMA(LocalityBit.NUMA),
    L3CACHE(LocalityBit.L3CACHE),
    L2CACHE(LocalityBit.L2CACHE),
    L1CACHE(LocalityBit.L1CACHE),
    CORE(LocalityBit.CORE),
    HWTHREAD(LocalityBit.HWTHREAD);

    private final LocalityBit locality;

    TopologyLevel(LocalityBit locality) {
        this.locality = locality;
    }

    /** What two PEs have in common when they share a part of this level. */
    public LocalityBit locality() {
        return locality;
    }

    boolean isCache() {
        return this == L3CACHE || this == L2CACHE || this == L1CACHE;
    }

    /** The name that users type. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
