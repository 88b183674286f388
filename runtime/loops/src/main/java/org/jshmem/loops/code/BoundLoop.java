package org.jshmem.loops.code;

import org.jshmem.loops.LoopRun;
import org.jshmem.loops.graph.Expr;

/** Compiled code with the values of one run, for one thread, until it is released. */
public final class BoundLoop {
    /** A shorter row gains less from aligned loads than it loses by one more vector. */
    private static final int LONG_ROW = 128;

    final LoopFrame frame;
    private final CompiledLoop loop;
    private LoopStep[] steps = {};

    BoundLoop(CompiledLoop loop) {
        this.loop = loop;
        this.frame = new LoopFrame(loop.schedule);
    }

    /** Whether the body may throw at some point. If not, its points may be run in any order. */
    public boolean mayFail() {
        return loop.mayFailInRun;
    }

    /** How many bytes of the grids that the body uses belong to one point. */
    public int bytesPerPoint() {
        int bytes = 0;
        for (Expr array : loop.schedule.gridArrays) {
            bytes += frame.objectSlots[array.id] instanceof float[] ? Float.BYTES : Double.BYTES;
        }
        return bytes;
    }

    /** Runs the body on a rectangle of points, which is not empty, block by block. */
    public void run(int plane, int firstRow, int rows, int firstColumn, int columns) {
        // Blocks of equal width, so that none is very short. Whole vectors keep the buffers' rows on cache lines.
        int blocks = Math.ceilDiv(columns, loop.blockPoints);
        int width = blocks == 1 ? columns : (Math.ceilDiv(columns, blocks) + 15) & -16;
        int height = loop.dependsOnRow ? 1 : loop.blockPoints / width;
        // In a buffer, a row that started early would overwrite the end of the one before.
        frame.alignmentMask = width >= LONG_ROW && (height == 1 || loop.blockPoints == Integer.MAX_VALUE) ? -1 : 0;
        if (loop.keepsExtremes) {
            frame.extremes.clear(frame.run().neutralResult());
        }
        for (int row = 0, high; row < rows; row += high) {
            high = Math.min(height, rows - row);
            for (int column = 0, wide; column < columns; column += wide) {
                wide = Math.min(width, columns - column);
                runBlock(plane, firstRow + row, high, firstColumn + column, wide);
            }
        }
        if (loop.keepsExtremes) {
            frame.extremes.addTo(frame.run());
        }
    }

    public void release() {
        frame.end();
        loop.giveBack(this);
    }

    /** Returns false if the body names a grid that the loop may not use, even on a path that no point may take. */
    boolean start(LoopStep[] steps) {
        this.steps = steps;
        for (Expr array : loop.schedule.gridArrays) {
            Object grid = frame.objectSlots[array.input(0).id];
            if (grid == null || frame.objectSlots[array.id] == null) {
                return false;
            }
            frame.numberSlots[array.id] = frame.run().indexOnCacheLine(grid);
        }
        return true;
    }

    private void runBlock(int plane, int row, int rows, int column, int columns) {
        frame.plane = plane;
        frame.row = row;
        frame.column = column;
        LoopRun run = frame.run();
        if (!LoopStep.runAll(steps, frame, rows, columns)) {
            run.runPlain(plane, row, rows, column, columns);
        } else if (loop.resultOffset >= 0) {
            run.addResults(frame.doubleBuffers, loop.resultOffset, rows * columns);
        }
    }
}
