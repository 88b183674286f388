package org.jshmem.spml;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Reads many aligned words of a heap. Cache misses take most of the time, and the fewer instructions lie between them, the
 * more of them overlap. So the loops that load do nothing else, and their layouts save the check of alignment.
 */
public final class ScatteredReads {
    private ScatteredReads() {}

    /** Replaces each of the first indices by the element that it names, as {@link WordAccess#load} would read it. */
    public static void load(MemorySegment heap, long offset, int width, long[] indices, int count) {
        locate(offset, Integer.numberOfTrailingZeros(width), indices, count);
        switch (width) {
            case 8 -> loadLongs(heap, indices, count);
            case 4 -> loadInts(heap, indices, count);
            case 2 -> loadShorts(heap, indices, count);
            default -> loadBytes(heap, indices, count);
        }
        VarHandle.acquireFence();
    }

    private static void locate(long offset, int shift, long[] words, int count) {
        for (int k = 0; k < count; k++) {
            words[k] = offset + (words[k] << shift);
        }
    }

    private static void loadLongs(MemorySegment memory, long[] words, int count) {
        MemorySegment heap = WordAccess.exact(memory);
        for (int k = 0; k < count; k++) {
            words[k] = heap.get(JAVA_LONG_UNALIGNED, words[k]);
        }
    }

    private static void loadInts(MemorySegment memory, long[] words, int count) {
        MemorySegment heap = WordAccess.exact(memory);
        for (int k = 0; k < count; k++) {
            words[k] = heap.get(JAVA_INT_UNALIGNED, words[k]);
        }
    }

    private static void loadShorts(MemorySegment memory, long[] words, int count) {
        MemorySegment heap = WordAccess.exact(memory);
        for (int k = 0; k < count; k++) {
            words[k] = heap.get(JAVA_SHORT_UNALIGNED, words[k]);
        }
    }

    private static void loadBytes(MemorySegment memory, long[] words, int count) {
        MemorySegment heap = WordAccess.exact(memory);
        for (int k = 0; k < count; k++) {
            words[k] = heap.get(JAVA_BYTE, words[k]);
        }
    }
}
