package org.jshmem;

import java.util.Arrays;
import org.jshmem.topology.LocalityBit;
import org.jspecify.annotations.Nullable;

/** What another PE shares with this one: a level counts when both may run within one object of that level. */
public final class Locality {
    /** A part of a machine. */
    public enum Level {
        /** A host. */
        HOST,
        /** A NUMA node. */
        NUMA,
        /** A processor package, or socket. */
        PACKAGE,
        /** A level 3 cache. */
        L3CACHE,
        /** A level 2 cache. */
        L2CACHE,
        /** A level 1 cache. */
        L1CACHE,
        /** A core. */
        CORE,
        /** A hardware thread. */
        HWTHREAD
    }

    /** A PE shares everything with itself. */
    static final int SELF = 0x0FFF;

    private final int mask;

    Locality(int mask) {
        this.mask = mask;
    }

    /**
     * {@return whether the two PEs share an object of this level}
     *
     * @param level the part of the machine
     */
    public boolean shares(Level level) {
        return (mask & LocalityBit.valueOf(level.name()).bit()) != 0;
    }

    /**
     * {@return Open MPI's 16 locality bits} They are 0x0FFF for this PE, 0x8000 for one on another host, and 0x000F for
     * one on this host. If both PEs are bound, that gains a bit for each level that they share: NUMA 0x010, PACKAGE 0x020,
     * L3CACHE 0x040, L2CACHE 0x080, L1CACHE 0x100, CORE 0x200 and HWTHREAD 0x400.
     */
    public int mask() {
        return mask;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Locality that && mask == that.mask;
    }

    @Override
    public int hashCode() {
        return mask;
    }

    @Override
    public String toString() {
        return "Locality" + Arrays.stream(Level.values()).filter(this::shares).toList();
    }
}
