package org.jshmem.data;

import java.util.ArrayList;
import java.util.List;

/**
 * Which boxes of whose tile fill whose halo. A halo that is wider than a tile reaches past the next PE, and one that is
 * wider than a periodic dimension holds its points several times. Any PE can work out any other's part.
 */
final class HaloPlan {
    /** A range on one axis: where it starts in its owner's tile, and where in the halo. */
    record Range(int source, int dest, int length) {}

    record HaloBox(Range planes, Range rows, Range columns) {
        int points() {
            return planes.length * rows.length * columns.length;
        }
    }

    private final TileLayout layout;
    private final GridTiling tiling;

    HaloPlan(TileLayout layout) {
        this.layout = layout;
        this.tiling = layout.tiling;
    }

    /** The boxes of one PE's tile that lie in another's halo, or in its own. */
    List<HaloBox> boxes(int owner, int receiver) {
        List<HaloBox> boxes = new ArrayList<>();
        for (Range planes : ranges(owner, receiver, 0)) {
            for (Range rows : ranges(owner, receiver, 1)) {
                for (Range columns : ranges(owner, receiver, 2)) {
                    boolean unmoved =
                            planes.source == planes.dest && rows.source == rows.dest && columns.source == columns.dest;
                    if (owner != receiver || !unmoved) {
                        boxes.add(new HaloBox(planes, rows, columns));
                    }
                }
            }
        }
        return boxes;
    }

    /** The other PEs that a PE sends to or receives from, in order. */
    List<Integer> neighbours(int pe) {
        List<Integer> neighbours = new ArrayList<>();
        for (int other = 0; other < tiling.pes(); other++) {
            if (other != pe && !(boxes(other, pe).isEmpty() && boxes(pe, other).isEmpty())) {
                neighbours.add(other);
            }
        }
        return neighbours;
    }

    int points(int owner, int receiver) {
        int points = 0;
        for (HaloBox box : boxes(owner, receiver)) {
            points += box.points();
        }
        return points;
    }

    private List<Range> ranges(int owner, int receiver, int axis) {
        long from = (long) tiling.start(receiver, axis) - layout.halo(axis);
        long to = (long) tiling.end(receiver, axis) + layout.halo(axis);
        long size = tiling.size(axis);
        long firstShift = layout.isPeriodic(axis) ? Math.floorDiv(from, size) * size : 0;
        long lastShift = layout.isPeriodic(axis) ? to : 0;
        List<Range> ranges = new ArrayList<>();
        for (long shift = firstShift; shift <= lastShift; shift += size) {
            long start = Math.max(from, tiling.start(owner, axis) + shift);
            long end = Math.min(to, tiling.end(owner, axis) + shift);
            if (start < end) {
                ranges.add(new Range((int) (start - shift), (int) start, (int) (end - start)));
            }
        }
        return ranges;
    }
}
