package org.jshmem.loops.code;

import java.util.Arrays;
import java.util.List;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.RolledLoop;
import org.jshmem.loops.graph.RolledLoop.Carried;

/** The steps that only look at buffers or copy them, and so need no generated code. */
final class BufferSteps {
    private static final int[] ZEROS = new int[1024];

    private BufferSteps() {}

    /** Where a value is kept: in a buffer at that offset if it varies, and otherwise in its slot. */
    private record ValuePlace(Expr value, int offset) {
        ValuePlace(Expr value, BufferLayout buffers) {
            this(value, value.varies() ? buffers.offset(value) : 0);
        }

        /** Whether this condition holds at any of some points of the block. */
        boolean holdsAnywhere(LoopFrame frame, int from, int to) {
            return value.varies()
                    ? !Arrays.equals(frame.intBuffers, offset + from, offset + to, ZEROS, 0, to - from)
                    : from < to && frame.numberSlots[value.id] != 0;
        }
    }

    static LoopStep failIf(Expr check, BufferLayout buffers) {
        ValuePlace fails = new ValuePlace(check.input(0), buffers);
        return new LoopStep() {
            @Override
            boolean run(LoopFrame frame, int rows, int columns) {
                return !fails.holdsAnywhere(frame, 0, rows * columns);
            }
        };
    }

    /** Copies a part of the program's array, which has no slack for a vector to reach into, once for each row. */
    static LoopStep elementsAtColumns(Expr read, BufferLayout buffers) {
        ValuePlace reached = new ValuePlace(read.input(0), buffers);
        int offset = buffers.offset(read);
        return new LoopStep() {
            @Override
            boolean run(LoopFrame frame, int rows, int columns) {
                Object array = frame.objectSlots[read.input(1).id];
                long first = frame.column + frame.numberSlots[read.input(2).id];
                int from = Math.clamp(-first, 0, columns);
                int to = Math.clamp(ScalarEvaluator.length(array) - first, from, columns);
                for (int row = 0; row < rows * columns; row += columns) {
                    if (reached.holdsAnywhere(frame, row, row + from)
                            || reached.holdsAnywhere(frame, row + to, row + columns)) {
                        return false;
                    }
                    if (array != null && from < to) {
                        System.arraycopy(
                                array, (int) first + from, frame.buffers(read.type), offset + row + from, to - from);
                    }
                }
                return true;
            }
        };
    }

    static LoopStep rounds(RolledLoop loop, List<Carried> variables, LoopStep[] round, BufferLayout buffers) {
        ValuePlace continues = new ValuePlace(loop.continues(), buffers);
        Carried[] carried = variables.toArray(new Carried[0]);
        ValuePlace[] values = new ValuePlace[carried.length];
        ValuePlace[] nexts = new ValuePlace[carried.length];
        Arrays.setAll(values, n -> new ValuePlace(carried[n].value, buffers));
        Arrays.setAll(nexts, n -> new ValuePlace(carried[n].next(), buffers));
        return new LoopStep() {
            @Override
            boolean run(LoopFrame frame, int rows, int columns) {
                long[] slots = frame.numberSlots;
                for (Carried variable : carried) {
                    // One that varies has its first value in its buffer already.
                    slots[variable.value.id] = slots[variable.first.id];
                }
                do {
                    if (!runAll(round, frame, rows, columns)) {
                        return false;
                    }
                    for (int n = 0; n < values.length; n++) {
                        Expr value = values[n].value;
                        if (value.varies()) {
                            Object all = frame.buffers(value.type);
                            System.arraycopy(all, nexts[n].offset, all, values[n].offset, rows * columns);
                        } else {
                            slots[value.id] = slots[nexts[n].value.id];
                        }
                    }
                } while (continues.holdsAnywhere(frame, 0, rows * columns));
                return true;
            }
        };
    }
}
