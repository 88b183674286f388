package org.jshmem.spml;

/**
 * What a PE's recent yields say about its CPU. Beside busy neighbours each yield costs a time slice, whereas a sleeper
 * gets the CPU back as it wakes. Times are in nanoseconds. Threads may overwrite each other's notes, which are only hints.
 */
final class YieldStatistics {
    /** A yield this slow gave the CPU to something that keeps it for a whole time slice. */
    private static final long SLOW = 700_000;

    /** A yield this slow ran another thread. If that came back well within a time slice, it is likely a waiting PE. */
    private static final long SWITCH = 2_000;

    /** About how many quick yields it takes to save, against naps, the time that one slow yield loses. */
    private static final long SLOW_COST = 128;

    private static final long MAX_CREDIT = 4 * SLOW_COST;
    private static final long MIN_PAUSE = 2_000_000;
    private static final long MAX_PAUSE = 200_000_000;

    private volatile long credit;
    private volatile long pause = MIN_PAUSE;
    private volatile long pausedUntil;
    private volatile boolean sharingCpu;

    /** Whether a yield is likely to do better than a nap. */
    boolean favoursYielding(long now) {
        return now >= pausedUntil;
    }

    /** Whether the kernel has put a peer on this CPU for now, so that a spin would only hold it up. */
    boolean isSharingCpu() {
        return sharingCpu;
    }

    void note(long before, long after) {
        boolean slow = after - before > SLOW;
        boolean shared = after - before > SWITCH && !slow;
        if (shared != sharingCpu) {
            sharingCpu = shared;
        }
        long saved = credit;
        if (!slow) {
            if (saved < MAX_CREDIT) {
                credit = saved + 1;
            }
        } else if (saved >= SLOW_COST) {
            // The quick ones have paid for it: a compiler's burst, or the hypervisor, is no reason to stop.
            credit = saved - SLOW_COST;
            pause = MIN_PAUSE;
        } else {
            // If it is slow again after the pause, the neighbour is there to stay, so try less often.
            long nanos = pause;
            credit = 0;
            pause = Math.min(2 * nanos, MAX_PAUSE);
            pausedUntil = after + nanos;
        }
    }
}
