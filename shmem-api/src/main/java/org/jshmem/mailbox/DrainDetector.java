package org.jshmem.mailbox;

/**
 * Finds the end of a drain by Mattern's four-counter method. In each wave the PEs add up one word each. All is handled
 * when as many bytes have been handled as sent, and no PE has done either since the wave before.
 */
final class DrainDetector {
    /** The low bits of a sum count the PEs that have been active; the rest are the bytes under way. */
    private static final int ACTIVE_BITS = 22;

    private long sent;
    private long handled;
    private long totalAtLastWave;
    private long totalAtThisWave;

    void sent(int bytes) {
        sent += bytes;
    }

    void handled(int bytes) {
        handled += bytes;
    }

    /** This PE's word. It must have no message that is unsent, and no batch that is partly handled. */
    long beginWave() {
        totalAtThisWave = sent + handled;
        return ((sent - handled) << ACTIVE_BITS) + (totalAtThisWave == totalAtLastWave ? 0 : 1);
    }

    /** Takes the sum of the words, and says whether the drain is over. A wave that was withdrawn has no end. */
    boolean endWave(long sum) {
        totalAtLastWave = totalAtThisWave;
        return sum == 0;
    }
}
