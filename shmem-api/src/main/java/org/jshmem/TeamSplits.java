package org.jshmem;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.runtime.PeRuntime;
import org.jspecify.annotations.Nullable;

/** Works out which of a parent team's PEs form each new team. */
record TeamSplits(PeRuntime pe, CollectiveGroup parent) {
    Optional<Team> strided(int start, int stride, int size) {
        long last = start + (long) stride * (size - 1L);
        boolean inside = Math.min(start, last) >= 0 && Math.max(start, last) < parent.size();
        // Size 0 names no PE, so any start and stride will do.
        if (size < 0 || (stride == 0 && size > 1) || (size > 0 && !inside)) {
            throw new IllegalArgumentException("start " + start + ", stride " + stride + " and size " + size
                    + " do not name distinct PEs of a team of " + parent.size());
        }
        int[] ranks = IntStream.range(0, size).map(i -> start + i * stride).toArray();
        boolean member = IntStream.of(ranks).anyMatch(rank -> rank == parent.rank());
        try (CallScope _ = parent.compound(CollectiveCall.SPLIT_STRIDED)) {
            parent.agree(CollectiveCall.SPLIT_STRIDED, start, stride, size, 0);
            return size == 0 ? Optional.empty() : form(CollectiveCall.SPLIT_STRIDED, member ? ranks : null);
        }
    }

    Team.Grid grid(int xrange) {
        if (xrange < 1) {
            throw new IllegalArgumentException("xrange " + xrange + " is less than 1");
        }
        int me = parent.rank();
        int[] row = ranks().filter(rank -> rank / xrange == me / xrange).toArray();
        int[] column = ranks().filter(rank -> rank % xrange == me % xrange).toArray();
        try (CallScope _ = parent.compound(CollectiveCall.SPLIT_2D)) {
            parent.agree(CollectiveCall.SPLIT_2D, xrange, 0, 0, 0);
            Team x = join(CollectiveCall.SPLIT_2D, row);
            try {
                return new Team.Grid(x, join(CollectiveCall.SPLIT_2D, column));
            } catch (HeapExhaustedException e) {
                // This comes on all PEs at once, so they can all undo the first half.
                x.destroy();
                throw e;
            }
        }
    }

    Team byColor(int color, int key) {
        try (CallScope _ = parent.compound(CollectiveCall.SPLIT)) {
            long[] wishes =
                    parent.allgatherValue(CollectiveCall.SPLIT, (long) color << 32 | Integer.toUnsignedLong(key));
            int[] members = ranks().filter(rank -> (int) (wishes[rank] >> 32) == color)
                    .boxed()
                    .sorted(Comparator.comparingInt(rank -> (int) wishes[rank]))
                    .mapToInt(rank -> rank)
                    .toArray();
            return join(CollectiveCall.SPLIT, members);
        }
    }

    private IntStream ranks() {
        return IntStream.range(0, parent.size());
    }

    private Team join(CollectiveCall call, int[] members) {
        return form(call, members).orElseThrow();
    }

    private Optional<Team> form(CollectiveCall call, int @Nullable [] members) {
        return Optional.ofNullable(parent.split(call, members)).map(group -> new Team(pe, group, TeamName.SPLIT));
    }
}
