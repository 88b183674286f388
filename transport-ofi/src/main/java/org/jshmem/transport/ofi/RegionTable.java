package org.jshmem.transport.ofi;

import java.util.Arrays;
import java.util.List;
import org.jshmem.transport.ofi.Fabric.Registration;
import org.jspecify.annotations.Nullable;

/** The registered regions of one heap, as far as they are known. Thread-safe, and a look-up takes no lock. */
final class RegionTable {
    /** The offsets from {@code start} up to {@code end}. Of a peer's registration, only what peers use is known. */
    record RegisteredRegion(long start, long end, Registration registration) {
        long remoteAddress(long offset) {
            return registration.remoteAddress() + offset - start;
        }
    }

    /** By their start. They do not overlap. */
    private volatile RegisteredRegion[] regions = {};

    @Nullable
    RegisteredRegion find(long offset) {
        RegisteredRegion[] known = regions;
        int index = countStartingBefore(known, offset + 1) - 1;
        return index >= 0 && offset < known[index].end ? known[index] : null;
    }

    synchronized void add(RegisteredRegion region) {
        // Two threads may have asked a peer at once.
        if (find(region.start) == null) {
            int index = countStartingBefore(regions, region.start);
            RegisteredRegion[] more = Arrays.copyOf(regions, regions.length + 1);
            System.arraycopy(regions, index, more, index + 1, regions.length - index);
            more[index] = region;
            regions = more;
        }
    }

    /** Removes and returns the regions that start at this offset or later. */
    synchronized List<RegisteredRegion> removeFrom(long offset) {
        RegisteredRegion[] known = regions;
        int kept = countStartingBefore(known, offset);
        if (kept == known.length) {
            return List.of();
        }
        regions = Arrays.copyOf(known, kept);
        return Arrays.asList(known).subList(kept, known.length);
    }

    private static int countStartingBefore(RegisteredRegion[] known, long offset) {
        int low = 0;
        for (int high = known.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (known[middle].start < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
