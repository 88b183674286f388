package org.jshmem.samples;

import java.util.Locale;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * A hash table from keys to sums, spread over all PEs. It needs no lock, and no help from the PE that holds a slot: a
 * key claims the first free slot from its hash onwards with a compare-and-swap.
 */
public final class HashTable {
    private static final long FREE = 0;

    private final SymmetricLongArray keys;
    private final SymmetricLongArray sums;
    private final int pes;
    private final long slots;

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "hash-table [KEYS_PER_PE]");
            run(shmem, arguments.getInt(0, 2000, 1, 1_000_000_000));
        });
    }

    private static void run(Shmem shmem, int count) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        long total = (long) count * pes;
        HashTable table = new HashTable(shmem, 4L * count);

        // The keys are 1 to total. Two neighbours add to each at the same time, so they race for its slot.
        long start = System.nanoTime();
        for (long n = 0; n < count; n++) {
            long own = 1 + n * pes + me;
            long neighbours = 1 + n * pes + (me + 1) % pes;
            table.add(own, own);
            table.add(neighbours, 2 * neighbours);
        }
        shmem.barrierAll();
        for (long key = 1 + (long) me * count; key <= (me + 1L) * count; key++) {
            if (table.get(key) != 3 * key || table.get(total + key) != 0) {
                throw new IllegalStateException("wrong answer: key " + key + " or " + (total + key));
            }
        }
        shmem.barrierAll();
        double millis = (System.nanoTime() - start) / 1e6;

        if (me == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "hash-table: %d keys on %d PEs, correct, %.1f kops/s",
                    total,
                    pes,
                    4.0 * total / millis));
        }
    }

    private HashTable(Shmem shmem, long slotsPerPe) {
        keys = shmem.mallocLong(slotsPerPe);
        sums = shmem.mallocLong(slotsPerPe);
        pes = shmem.nPes();
        slots = slotsPerPe * pes;
    }

    /** Adds to a key's sum. The key must not be 0, and the table must have a free slot. */
    private void add(long key, long value) {
        for (long slot = home(key); ; slot = (slot + 1) % slots) {
            int pe = (int) (slot % pes);
            long holder = keys.atomicCompareSwap(slot / pes, FREE, key, pe);
            if (holder == FREE || holder == key) {
                sums.atomicAdd(slot / pes, value, pe);
                return;
            }
        }
    }

    /** Returns a key's sum, or 0 if it has none. */
    private long get(long key) {
        for (long slot = home(key); ; slot = (slot + 1) % slots) {
            int pe = (int) (slot % pes);
            long holder = keys.atomicFetch(slot / pes, pe);
            if (holder == FREE || holder == key) {
                return holder == key ? sums.atomicFetch(slot / pes, pe) : 0;
            }
        }
    }

    private long home(long key) {
        long hash = key * 0x9E3779B97F4A7C15L;
        return Math.floorMod(hash ^ (hash >>> 32), slots);
    }
}
