package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.data.GridWalls.WallImage;
import org.jshmem.internal.ExchangePlan;

/**
 * Where each point of one PE's halo comes from, and which of its own points fill other PEs' halos. Any PE can work out
 * any other's part, so building a plan sends nothing.
 *
 * <p>A halo point's coordinates are mapped through the walls and periods. If they end beyond a fixed wall, the periods
 * are left out, and the point is a boundary point of the PE that owns the nearest point of the grid. Every source is thus
 * a point that its PE owns, and one round of messages fills a halo of any width.
 */
final class HaloPlan {
    /**
     * Consecutive coordinates of a receiver, on one axis, whose sources are consecutive too and lie in one tile.
     *
     * @param source where {@code dest} leads through walls and periods
     * @param unwrapped where it leads through walls alone
     */
    private record AxisSpan(int dest, int length, int source, int unwrapped, boolean negated) {}

    @FunctionalInterface
    private interface HaloRowVisitor {
        /** An index is in its own PE's array, and means something only if that is this PE. */
        void visit(int owner, int source, int dest, int length, boolean negated);
    }

    final ExchangePlan messages;

    /** A number for the walls, which the PEs compare. */
    final long wallCode;

    private final TileLayout layout;
    private final GridTiling tiling;
    private final GridWalls walls;

    /** The source, the destination and the length of each run that this PE's own points fill. */
    private final int[] ownRuns;

    // The start and the length of each run whose sign changes.
    private final int[] negatedOwnRuns;
    private final int[] negatedReceivedRuns;

    HaloPlan(TileLayout layout, GridWalls walls) {
        this.layout = layout;
        this.tiling = layout.tiling;
        this.walls = walls;
        this.wallCode = walls.code();
        ExchangePlan.Builder plan = new ExchangePlan.Builder();
        IntStream.Builder own = IntStream.builder();
        IntStream.Builder negatedOwn = IntStream.builder();
        IntStream.Builder negatedReceived = IntStream.builder();
        forEachHaloRow(layout.pe, (owner, source, dest, length, negated) -> {
            if (owner == layout.pe) {
                own.add(source).add(dest).add(length);
            } else {
                plan.receive(owner, dest, length);
            }
            if (negated) {
                (owner == layout.pe ? negatedOwn : negatedReceived).add(dest).add(length);
            }
        });
        for (int pe = 0; pe < tiling.pes(); pe++) {
            int receiver = pe;
            if (receiver != layout.pe) {
                forEachHaloRow(receiver, (_, source, _, length, _) -> plan.send(receiver, source, length));
            }
        }
        this.messages = plan.build();
        this.ownRuns = own.build().toArray();
        this.negatedOwnRuns = negatedOwn.build().toArray();
        this.negatedReceivedRuns = negatedReceived.build().toArray();
    }

    /** Fills the part of the halo that this PE's own points give. */
    void fillOwnPart(TileValues values) {
        values.copyRuns(ownRuns);
        values.negateRuns(negatedOwnRuns);
    }

    void correctSignsOfReceivedPart(TileValues values) {
        values.negateRuns(negatedReceivedRuns);
    }

    /** Visits those rows of a PE's halo that this PE sends or receives, in an order on which both agree. */
    private void forEachHaloRow(int receiver, HaloRowVisitor visitor) {
        List<AxisSpan> rowSpans = spans(receiver, 1);
        List<AxisSpan> columnSpans = spans(receiver, 2);
        for (AxisSpan planes : spans(receiver, 0)) {
            for (AxisSpan rows : rowSpans) {
                for (AxisSpan columns : columnSpans) {
                    visitBox(receiver, new AxisSpan[] {planes, rows, columns}, visitor);
                }
            }
        }
    }

    private void visitBox(int receiver, AxisSpan[] box, HaloRowVisitor visitor) {
        boolean boundary = false;
        for (int axis = 0; axis < AXES; axis++) {
            boundary |= layout.isBeyondWall(axis, box[axis].source);
        }
        int[] source = new int[AXES];
        boolean negated = false;
        boolean moved = false;
        for (int axis = 0; axis < AXES; axis++) {
            source[axis] = boundary ? box[axis].unwrapped : box[axis].source;
            negated ^= box[axis].negated;
            moved |= source[axis] != box[axis].dest;
        }
        int owner = tiling.nearestOwner(source[0], source[1], source[2]);
        if ((owner == receiver && !moved) || (owner != layout.pe && receiver != layout.pe)) {
            return;
        }
        for (int plane = 0; plane < box[0].length; plane++) {
            for (int row = 0; row < box[1].length; row++) {
                visitor.visit(
                        owner,
                        layout.index(source[0] + plane, source[1] + row, source[2]),
                        layout.index(box[0].dest + plane, box[1].dest + row, box[2].dest),
                        box[2].length,
                        negated);
            }
        }
    }

    /** Cuts a receiver's tile and halo along one axis. */
    private List<AxisSpan> spans(int receiver, int axis) {
        int start = tiling.start(receiver, axis);
        int end = tiling.end(receiver, axis);
        List<AxisSpan> spans = new ArrayList<>();
        for (int dest = start - layout.halo(axis), length; dest < end + layout.halo(axis); dest += length) {
            length = dest == start ? Math.max(1, end - start) : 1;
            AxisSpan next = span(axis, dest, length);
            if (!spans.isEmpty() && continues(axis, spans.getLast(), next)) {
                AxisSpan last = spans.removeLast();
                next = new AxisSpan(last.dest, last.length + length, last.source, last.unwrapped, last.negated);
            }
            spans.add(next);
        }
        return spans;
    }

    private AxisSpan span(int axis, int dest, int length) {
        if (layout.isPeriodic(axis)) {
            return new AxisSpan(dest, length, Math.floorMod(dest, tiling.size(axis)), dest, false);
        }
        WallImage image = walls.map(axis, tiling.size(axis), dest);
        return new AxisSpan(dest, length, image.coordinate(), image.coordinate(), image.negated());
    }

    private boolean continues(int axis, AxisSpan span, AxisSpan next) {
        return next.source == span.source + span.length
                && next.negated == span.negated
                && layout.isBeyondWall(axis, next.source) == layout.isBeyondWall(axis, span.source)
                && tiling.nearestPart(axis, next.source) == tiling.nearestPart(axis, span.source)
                && tiling.nearestPart(axis, next.unwrapped) == tiling.nearestPart(axis, span.unwrapped);
    }
}
