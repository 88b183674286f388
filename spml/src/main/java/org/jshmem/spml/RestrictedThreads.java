package org.jshmem.spml;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads of one PE that now run a function of the program's which may make no collective call. */
public final class RestrictedThreads {
    private final AtomicInteger count = new AtomicInteger();

    @SuppressWarnings("ThreadLocalUsage") // Several PEs may share a JVM, and nothing of theirs is static.
    private final ThreadLocal<@Nullable String> function = new ThreadLocal<>();

    /**
     * Restricts this thread, and returns what {@link #leave} needs.
     *
     * @param name completes "... may not make a collective call"
     */
    public @Nullable String enter(String name) {
        String outer = function.get();
        function.set(name);
        count.incrementAndGet();
        return outer;
    }

    public void leave(@Nullable String outer) {
        function.set(outer);
        count.decrementAndGet();
    }

    /** The name of the function that this thread runs, or null. */
    public @Nullable String current() {
        // A thread sees its own increment without any ordering, and the JIT can lift a plain read out of a loop.
        return count.getPlain() == 0 ? null : function.get();
    }
}
