package org.jshmem.loops.code;

import java.lang.reflect.Array;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.loops.GridAccess;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.Operator;

/**
 * Gets the JIT to compile a vector stage, which until then is a hundred times slower than the plain body.
 *
 * <p>The JIT waits for thousands of calls, and wants to have seen the loop run. So most calls here have no rows, and a
 * few have two short ones, of zeros. No JVM says when a method is compiled, but the time of those few shows it.
 */
final class StageWarmUp {
    private static final int EMPTY_CALLS_PER_TRY = 400;
    private static final int TRIES_FOR_THE_JIT = 14;
    private static final int ROWS = 2;
    private static final int VECTORS_PER_ROW = 3;

    /** Compiled, an operation on a vector takes about a nanosecond. Otherwise it allocates, and takes tens of them. */
    private static final long FAST_NANOS_PER_OPERATION = 5;

    private static final long FAST_NANOS_PER_CALL = 150;
    private static final long PAUSE_NANOS = 4_000_000;
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    private final LoopStep stage;
    private final List<Expr> members;

    StageWarmUp(LoopStep stage, List<Expr> members) {
        this.stage = stage;
        this.members = members;
    }

    /** Returns whether the stage has become fast. The frame must be one that no run uses. */
    boolean run(LoopFrame frame) {
        int columns = VECTORS_PER_ROW * StageWriter.lanes(members);
        frame.column = GridAccess.SLACK;
        for (Expr member : members) {
            giveZeros(frame, member, columns);
            member.inputs.forEach(input -> giveZeros(frame, input, columns));
        }
        long fast = FAST_NANOS_PER_CALL
                + FAST_NANOS_PER_OPERATION * Schedule.operationsIn(members) * ROWS * VECTORS_PER_ROW;
        // This loads the API's classes, which would otherwise undo the first compilation.
        stage.run(frame, 1, 1);
        long start = System.nanoTime();
        for (int tries = 1; System.nanoTime() - start < PATIENCE_NANOS; tries++) {
            for (int n = 0; n < EMPTY_CALLS_PER_TRY; n++) {
                stage.run(frame, 0, 0);
            }
            long nanos = time(frame, columns);
            if (tries >= TRIES_FOR_THE_JIT) {
                // The first call after a pause finds the caches cold.
                if (Math.min(nanos, time(frame, columns)) <= fast) {
                    return true;
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        return false;
    }

    private long time(LoopFrame frame, int columns) {
        long start = System.nanoTime();
        stage.run(frame, ROWS, columns);
        return System.nanoTime() - start;
    }

    private static void giveZeros(LoopFrame frame, Expr access, int columns) {
        if (access.operator == Operator.LOAD || access.operator == Operator.STORE) {
            frame.objectSlots[access.input(0).id] =
                    Array.newInstance(access.type.storedAs(), columns + 2 * GridAccess.SLACK);
        }
    }
}
