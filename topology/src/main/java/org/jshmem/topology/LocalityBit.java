package org.jshmem.topology;

/** What two PEs can share, with the bit that Open MPI gives it in a locality mask. */
public enum LocalityBit {
    HOST(0x004),
    NUMA(0x010),
    PACKAGE(0x020),
    L3CACHE(0x040),
    L2CACHE(0x080),
    L1CACHE(0x100),
    CORE(0x200),
    HWTHREAD(0x400);

    /** The mask of a PE and itself. */
    public static final int SELF = 0x0FFF;
    /** Cluster, computing unit, host and board: what all PEs of one host share. */
    static final int SAME_HOST = 0x000F;
    /** The mask of PEs on different hosts. */
    static final int OTHER_HOST = 0x8000;

    private final int bit;

    LocalityBit(int bit) {
        this.bit = bit;
    }

    public int bit() {
        return bit;
    }
}
