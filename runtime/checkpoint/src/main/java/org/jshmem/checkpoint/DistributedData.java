package org.jshmem.checkpoint;

import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The methods of a program's {@code Checkpoint.Distributed}, which this module cannot name. */
public record DistributedData(
        Class<?> elementType,
        Supplier<long[]> shape,
        Supplier<long[]> boxStart,
        Supplier<long[]> boxEnd,
        BiConsumer<long[], MemorySegment> copyRunTo,
        BiConsumer<long[], MemorySegment> copyRunFrom,
        BooleanSupplier isFreed) {}
