package org.jshmem.values;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a type inside itself. Only here can a value nest without bound, so only here is depth counted. A level
 * can take a kibibyte of stack, so the levels beyond the first hundred are left to {@link DeepValues}.
 */
final class RecursiveCodec implements Codec {
    private static final int DEPTH_ON_STACK = 100;

    /** Where a writer or a reader is within a recursive value. */
    static final class Nesting {
        int depth;

        /** The enclosing value at the last depth that was a power of two. A cycle soon comes back to it. */
        @Nullable
        Object ancestor;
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
    public void write(Object value, ValueWriter out) {
        Nesting nesting = out.nesting;
        int depth = nesting.depth;
        Object ancestor = nesting.ancestor;
        try {
            if (depth < DEPTH_ON_STACK) {
                descend(value, out).write(value, out);
            } else {
                DeepValues.write(this, value, out);
            }
        } finally {
            nesting.depth = depth;
            nesting.ancestor = ancestor;
        }
    }

    @Override
    public Object read(ValueReader in) {
        int depth = in.nesting.depth;
        try {
            return depth < DEPTH_ON_STACK ? descend(in).read(in) : DeepValues.read(this, in);
        } finally {
            in.nesting.depth = depth;
        }
    }

    /** Counts one more level, which the caller takes back, and returns the codec for it. */
    @SuppressWarnings("ReferenceEquality")
    Codec descend(Object value, ValueWriter out) {
        Nesting nesting = out.nesting;
        if (value == nesting.ancestor || nesting.depth == ValueType.MAX_DEPTH) {
            throw new IllegalArgumentException("too deeply nested to send: the limit is " + ValueType.MAX_DEPTH
                    + " levels, and this " + name
                    + (value == nesting.ancestor
                            ? " contains itself. Break the cycle."
                            : " has more. Use a List for a chain."));
        }
        if (Integer.bitCount(++nesting.depth) == 1) {
            nesting.ancestor = value;
        }
        return Objects.requireNonNull(target);
    }

    Codec descend(ValueReader in) {
        if (in.nesting.depth++ == ValueType.MAX_DEPTH) {
            throw in.malformed(name + " is nested more than " + ValueType.MAX_DEPTH + " levels deep");
        }
        return Objects.requireNonNull(target);
    }
}
