package org.jshmem.data;

import org.jspecify.annotations.Nullable;

/**
 * The point for which a {@link PointLoop} runs its body. It is valid only during that call. Give it to a grid's
 * {@code at} and {@code set}.
 */
public final class GridPoint {
    /** No grid has these tiles. */
    private static final Object NO_TILES = new Object();

    // Where the point is, on GridTiling's axes.
    int plane;
    int row;
    int column;

    boolean hasSetPoints;

    private final Grid domain;
    private final boolean isIn3d;

    /** What a grid's {@link Grid#tiles} must be. */
    private Object tiles = NO_TILES;

    /** 1 in a loop with a colour, and otherwise 0. */
    private int colourBit;

    GridPoint(Grid domain) {
        this.domain = domain;
        this.isIn3d = domain.dimensions() == 3;
    }

    /** {@return the first of the point's global coordinates} */
    public int i() {
        return isIn3d ? plane : row;
    }

    /** {@return the second of the point's global coordinates} */
    public int j() {
        return isIn3d ? row : column;
    }

    /**
     * {@return the third of the point's global coordinates}
     *
     * @throws IllegalStateException if the grid has two dimensions
     */
    public int k() {
        if (!isIn3d) {
            throw broken("calls k(), but a " + domain + " has only the coordinates i and j");
        }
        return column;
    }

    @Override
    public String toString() {
        return domain.layout.describe(plane, row, column);
    }

    void beginRun(boolean coloured) {
        this.tiles = domain.layout.tiles;
        this.colourBit = coloured ? 1 : 0;
        this.hasSetPoints = false;
    }

    void endRun() {
        tiles = NO_TILES;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean suits(Grid grid) {
        return grid.tiles == tiles;
    }

    // A body may have dozens of reads, and the JIT inlines only so many bytes into it. So these four methods are short,
    // and leave all that is unusual to others.

    @SuppressWarnings("ReferenceEquality")
    int indexIn(Grid grid) {
        if (grid.tiles != tiles) {
            throw unsuitable(grid);
        }
        return grid.origin + plane * grid.planeStride + row * grid.rowStride + column;
    }

    @SuppressWarnings("ReferenceEquality")
    int indexIn(Grid grid, int di, int dj) {
        if (grid.halosFor != this
                || isIn3d
                || Math.max(Math.abs((long) di), Math.abs((long) dj)) > grid.haloWidth
                || ((di + dj) & 1) < colourBit) {
            checkRead(grid, 2, 0, di, dj);
        }
        return grid.origin + row * grid.rowStride + column + di * grid.rowStride + dj;
    }

    @SuppressWarnings("ReferenceEquality")
    int indexIn(Grid grid, int di, int dj, int dk) {
        if (grid.halosFor != this
                || !isIn3d
                || Math.max(Math.max(Math.abs((long) di), Math.abs((long) dj)), Math.abs((long) dk)) > grid.haloWidth
                || ((di + dj + dk) & 1) < colourBit) {
            checkRead(grid, 3, di, dj, dk);
        }
        int centre = grid.origin + plane * grid.planeStride + row * grid.rowStride + column;
        return centre + di * grid.planeStride + dj * grid.rowStride + dk;
    }

    @SuppressWarnings("ReferenceEquality")
    int indexToSet(Grid grid) {
        int index = indexIn(grid);
        if (grid.halosFor == this) {
            if (!maySetWithHalos(grid)) {
                throw cannotSet(grid);
            }
            noteUse(grid, PointUse.SET);
        }
        grid.pointsWritten();
        hasSetPoints = true;
        return index;
    }

    /** The offsets are by axis, of which the program has given the last {@code dimensions}. */
    private void checkRead(Grid grid, int dimensions, int planes, int rows, int columns) {
        if (!suits(grid)) {
            throw unsuitable(grid);
        }
        if (isIn3d != (dimensions == 3)) {
            throw broken("gives " + dimensions + " offsets for a " + grid);
        }
        if ((planes | rows | columns) != 0) {
            int halo = grid.haloWidth;
            if (!hasHalosOf(grid) || !isWithin(planes, halo) || !isWithin(rows, halo) || !isWithin(columns, halo)) {
                throw cannotRead(grid, planes, rows, columns);
            }
            noteUse(grid, PointUse.READ_AT_OWN_COLOUR);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean hasHalosOf(Grid grid) {
        return grid.halosFor == this;
    }

    boolean maySetWithHalos(Grid grid) {
        return colourBit > 0 && !grid.layout.hasOddPeriod;
    }

    private void noteUse(Grid grid, int use) {
        grid.usesInRun |= use;
        if (PointUse.clash(grid.usesInRun)) {
            throw broken("both sets " + grid.describe() + " and reads it at another point of the loop's own colour, so"
                    + " the result would depend on the order of the points. Read it only where the offsets add up to"
                    + " an odd number, or set another grid");
        }
    }

    private static boolean isWithin(int offset, int halo) {
        return offset >= -halo && offset <= halo;
    }

    @SuppressWarnings("ReferenceEquality")
    private IllegalStateException unsuitable(Grid grid) {
        grid.checkLive();
        if (tiles == NO_TILES) {
            return new IllegalStateException("a GridPoint is valid only while the loop's body runs for it");
        }
        return broken("uses " + grid.describe() + ", which has other tiles than the loop: it is a "
                + grid.layout.describeTiles() + ", and the loop is over a " + domain.layout.describeTiles()
                + ". Make one from the other with like()");
    }

    private IllegalStateException cannotRead(Grid grid, int planes, int rows, int columns) {
        String read = "reads " + grid.describe() + " at the offset " + grid.layout.describe(planes, rows, columns);
        long needed = Math.max(Math.abs((long) planes), Math.max(Math.abs((long) rows), Math.abs((long) columns)));
        return broken(
                hasHalosOf(grid)
                        ? read + ", beyond its halo of " + grid.halo() + ". Build the grid with halo(" + needed + ")"
                        : read + ", but that grid is not in withHalos. Add it there");
    }

    private IllegalStateException cannotSet(Grid grid) {
        return broken("sets " + grid.describe() + ", which is in withHalos, "
                + (colourBit > 0
                        ? "and has a periodic dimension of odd size, across which points of one colour are neighbours."
                                + " Make that size even, or set another grid"
                        : "so the result would depend on the order of the points. Set another grid and add"
                                + " swapping(a, b), or sweep one colour at a time"));
    }

    /** The action completes "the body". */
    private IllegalStateException broken(String action) {
        return new IllegalStateException(
                "at point " + this + ", the body of a point loop" + callersLine() + " " + action + ".");
    }

    private static String callersLine() {
        StackWalker.@Nullable StackFrame caller = StackWalker.getInstance()
                .walk(frames -> frames.filter(
                                frame -> !frame.getClassName().matches("org.jshmem.data.\\w*Grid(Point)?"))
                        .findFirst()
                        .orElse(null));
        return caller == null || caller.getLineNumber() < 0
                ? ""
                : " (" + caller.getFileName() + ":" + caller.getLineNumber() + ")";
    }
}
