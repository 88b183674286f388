package org.jshmem.memheap;

import org.jspecify.annotations.Nullable;

/**
 * Hears how a heap's pages come and go, for a transport whose network device must be told of them. The thread that
 * allocates or frees makes the calls. The pool and the symmetric region may make them at the same time.
 */
public interface HeapListener {
    /**
     * These pages have been committed, and no block lies in them yet. Returns null, or why they cannot be used. The
     * allocation then fails, and the listener must have kept none of them.
     */
    @Nullable
    String grown(long from, long to);

    /**
     * A symmetric block was freed, and none is left at or beyond this offset. All PEs hear the same offsets, and any of
     * them may now give those pages back, whether or not this one does.
     */
    void unusedFrom(long offset);

    /** The pages from this offset on are about to be given back. Returns it, or the end of those that must stay. */
    long release(long from);

    /**
     * Runs the task that gives pages back, while no native code touches the heap. The heap's file is cut short for that
     * time, so a transfer that a program has left under way would crash the JVM.
     */
    void runUndisturbed(Runnable truncation);
}
