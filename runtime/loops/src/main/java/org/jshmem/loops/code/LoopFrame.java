package org.jshmem.loops.code;

import java.util.Arrays;
import java.util.Objects;
import org.jshmem.loops.LoopRun;
import org.jshmem.loops.graph.ExprType;
import org.jspecify.annotations.Nullable;

/**
 * The memory in which one thread runs a compiled loop. Generated code reads these fields by name.
 *
 * <p>An expression that is the same in all lanes has a slot, at its id. One that varies, and must outlast its stage,
 * has a buffer: a part of the array for its type, with a block's points row after row.
 */
public final class LoopFrame {
    static final int[] LANE_NUMBERS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    long[] numberSlots = {};

    @Nullable
    Object[] objectSlots = {};

    int[] intBuffers = {};
    long[] longBuffers = {};
    float[] floatBuffers = {};
    double[] doubleBuffers = {};

    @Nullable
    Object[] objectBuffers = {};

    final ExtremeKeys extremes = new ExtremeKeys();

    // The first point of the block.
    int plane;
    int row;
    int column;

    /**
     * All ones if a stage may start each row early, at a cache line, and otherwise 0. The number slot of a grid's array
     * has an index that starts a line.
     */
    int alignmentMask;

    private int[] usedObjectSlots = {};
    private @Nullable LoopRun run;

    /** A frame for single values alone. */
    public LoopFrame(LoopRun run) {
        this.run = run;
    }

    LoopFrame(Schedule schedule) {
        makeSlots(schedule.slots);
        usedObjectSlots = schedule.objectSlots();
        BufferLayout buffers = schedule.buffers;
        intBuffers = new int[buffers.length(int.class)];
        longBuffers = new long[buffers.length(long.class)];
        floatBuffers = new float[buffers.length(float.class)];
        doubleBuffers = new double[buffers.length(double.class)];
        objectBuffers = new Object[buffers.length(Object.class)];
    }

    static String buffersField(ExprType type) {
        return (type == ExprType.REFERENCE ? "object" : type.storedAs().getName()) + "Buffers";
    }

    Object buffers(ExprType type) {
        return switch (type) {
            case CONDITION, INT -> intBuffers;
            case LONG -> longBuffers;
            case FLOAT -> floatBuffers;
            case DOUBLE -> doubleBuffers;
            case REFERENCE -> objectBuffers;
        };
    }

    void makeSlots(int count) {
        if (count > numberSlots.length) {
            numberSlots = Arrays.copyOf(numberSlots, Math.max(count, 2 * numberSlots.length));
            objectSlots = Arrays.copyOf(objectSlots, numberSlots.length);
        }
    }

    LoopRun run() {
        return Objects.requireNonNull(run);
    }

    void begin(LoopRun run) {
        this.run = run;
    }

    /** Lets go of the program's objects. */
    void end() {
        run = null;
        for (int slot : usedObjectSlots) {
            objectSlots[slot] = null;
        }
        Arrays.fill(objectBuffers, null);
    }
}
