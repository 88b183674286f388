package org.jshmem.values;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a type inside itself. Only here can a value nest without bound, so only here is depth counted. A level
 * can take a kibibyte of stack, so a value that proves deep is started again on a thread with a stack to match.
 */
final class RecursiveCodec implements Codec {
    private static final int DEPTH_ON_ANY_STACK = 100;
    private static final long STACK_BYTES = ValueType.MAX_DEPTH * 8192L;

    /** Where a writer or a reader is within a recursive value. */
    static final class Nesting {
        private int depth;
        private boolean onLargeStack;

        /** The enclosing value at the last depth that was a power of two. A cycle soon comes back to it. */
        private @Nullable Object ancestor;
    }

    private static final class NeedsLargeStack extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NeedsLargeStack() {
            super(null, null, false, false);
        }
    }

    private final String name;
    private @Nullable Codec target;

    RecursiveCodec(Class<?> type) {
        this.name = type.getSimpleName();
    }

    void resolve(Codec codec) {
        target = codec;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void write(Object value, ValueWriter out) {
        Nesting nesting = out.nesting;
        Object ancestor = nesting.ancestor;
        if (value == ancestor || nesting.depth == ValueType.MAX_DEPTH) {
            throw new IllegalArgumentException("too deeply nested to send: the limit is " + ValueType.MAX_DEPTH
                    + " levels, and this " + name
                    + (value == ancestor
                            ? " contains itself. Break the cycle."
                            : " has more. Use a List for a chain."));
        }
        int start = out.size();
        descend(nesting);
        try {
            nesting.ancestor = Integer.bitCount(nesting.depth) == 1 ? value : ancestor;
            Objects.requireNonNull(target).write(value, out);
        } catch (NeedsLargeStack e) {
            onLargeStack(nesting, e, () -> {
                out.truncate(start);
                Objects.requireNonNull(target).write(value, out);
                return value;
            });
        } finally {
            nesting.ancestor = ancestor;
            nesting.depth--;
        }
    }

    @Override
    public Object read(ValueReader in) {
        Nesting nesting = in.nesting;
        if (nesting.depth == ValueType.MAX_DEPTH) {
            throw in.malformed(name + " is nested more than " + ValueType.MAX_DEPTH + " levels deep");
        }
        int start = in.position();
        descend(nesting);
        try {
            return Objects.requireNonNull(target).read(in);
        } catch (NeedsLargeStack e) {
            return onLargeStack(nesting, e, () -> {
                in.rewind(start);
                return Objects.requireNonNull(target).read(in);
            });
        } finally {
            nesting.depth--;
        }
    }

    private static void descend(Nesting nesting) {
        if (nesting.depth == DEPTH_ON_ANY_STACK && !nesting.onLargeStack) {
            throw new NeedsLargeStack();
        }
        nesting.depth++;
    }

    private static Object onLargeStack(Nesting nesting, NeedsLargeStack signal, Supplier<Object> work) {
        if (nesting.depth > 1) {
            throw signal;
        }
        nesting.onLargeStack = true;
        Thread.Builder builder =
                Thread.ofPlatform().name("jshmem-deep-value").daemon().stackSize(STACK_BYTES);
        try {
            return CompletableFuture.supplyAsync(work, builder::start).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            nesting.onLargeStack = false;
        }
    }
}
