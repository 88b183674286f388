package org.jshmem.loops.code;

import org.jshmem.mca.jvm.VectorApi;

/** How wide this CPU's vectors are, and roughly what compiling for them costs and gains. */
public final class VectorUnit {
    private static final double NANOS_TO_LOAD_API = 150e6;
    private static final double NANOS_PER_LOOP = 30e6;
    private static final double NANOS_PER_OPERATION = 0.8e6;
    private static final double SAVED_NANOS_PER_OPERATION = 0.15;

    /** The slack of arrays and buffers is made for vectors up to this. */
    static final int MAX_BITS = 512;

    /** Zero until the API has been loaded. */
    private static volatile int bits;

    private VectorUnit() {}

    public static double compileNanos(int operations) {
        return (bits == 0 ? NANOS_TO_LOAD_API : 0) + NANOS_PER_LOOP + operations * NANOS_PER_OPERATION;
    }

    public static double savedNanosPerPoint(int operations) {
        return operations * SAVED_NANOS_PER_OPERATION;
    }

    /** Generated code names the API's classes, and this module's source does not, so it is reached by reflection. */
    static int bits() {
        if (bits == 0) {
            Module api = VectorApi.module().orElseThrow();
            VectorUnit.class.getModule().addReads(api);
            try {
                Class<?> shape = Class.forName("jdk.incubator.vector.VectorShape");
                Object preferred = shape.getMethod("preferredShape").invoke(null);
                bits = Math.min(MAX_BITS, (int) shape.getMethod("vectorBitSize").invoke(preferred));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("this JDK's Vector API is not that of Java 25", e);
            }
        }
        return bits;
    }
}
