package org.jshmem;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One of a farm's {@link Tasks}, as its code sees it. It is for one thread at a time, and nothing in it is collective. */
public final class Task {
    private final long index;
    private final long seed;
    private @Nullable RandomGenerator random;

    Task(long index, long seed) {
        this.index = index;
        this.seed = seed;
    }

    /** {@return this task's number, from 0} */
    public long index() {
        return index;
    }

    /**
     * {@return this task's one generator} It starts as {@code RandomStreams.of(seed).stream(index)}, so the task draws the
     * same numbers whichever PE runs it.
     */
    public RandomGenerator random() {
        if (random == null) {
            random = RandomStreams.of(seed).stream(index);
        }
        return random;
    }

    @Override
    public String toString() {
        return "task " + index;
    }
}
