package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.box.IndexBox;

/**
 * A tile, cut into the points that read nothing from other PEs, and the rest.
 *
 * @param interior which may be empty
 * @param edges none of which is empty
 */
record TileSplit(IndexBox interior, List<IndexBox> edges) {
    /** For points that read as far as {@code radius} in each dimension. */
    static TileSplit of(TileLayout layout, int radius) {
        List<IndexBox> edges = new ArrayList<>();
        IndexBox rest = layout.tile;
        for (int axis = 0; axis < AXES; axis++) {
            int start = rest.from(axis);
            int end = rest.to(axis);
            int size = layout.tiling.size(axis);
            boolean wraps = layout.isPeriodic(axis) && end - start < size;
            int from = start > 0 || wraps ? Math.min(end, start + radius) : start;
            int to = end < size || wraps ? Math.max(from, end - radius) : end;
            edges.add(rest.withRange(axis, start, from));
            edges.add(rest.withRange(axis, to, end));
            rest = rest.withRange(axis, from, to);
        }
        edges.removeIf(IndexBox::isEmpty);
        return new TileSplit(rest, List.copyOf(edges));
    }
}
