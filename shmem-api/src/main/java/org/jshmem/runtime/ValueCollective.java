package org.jshmem.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.FailureVote;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on values. What the program's code throws is held back until the PEs have voted on it, so that
 * they all leave the call together: that PE with its own exception, and the others with one that quotes it.
 */
public final class ValueCollective<T> {
    /** Also what a PE contributes once it has failed. No value encodes to it. */
    private static final byte[] NO_BYTES = {};

    private final PeRuntime runtime;
    private final CollectiveGroup group;
    private final ValueType<T> type;
    private final SubjectCall steps;
    private final int root;
    private @Nullable Throwable failure;

    /** The root is checked, or is {@link CollectiveGroup#NO_ROOT}. */
    public ValueCollective(PeRuntime runtime, CollectiveGroup group, CollectiveCall call, Class<T> type, int root) {
        this.runtime = runtime;
        this.group = group;
        this.type = ValueType.of(Checks.notNull("type", type));
        this.steps = new SubjectCall(group, call, subject(this.type), Math.max(root, 0));
        this.root = root;
    }

    public static CallSubject subject(ValueType<?> type) {
        return new CallSubject(
                type.fingerprint(), type.name(), type.description().text());
    }

    public T broadcast(@Nullable T value) {
        byte[] bytes = group.rank() == root ? attempt(() -> encode(value)) : NO_BYTES;
        try (CallScope _ = begin(bytes.length)) {
            vote();
            bytes = steps.broadcast(bytes);
        }
        return decode(new ValueReader(bytes));
    }

    /** Every PE's value: on the root if there is one, and otherwise on all. */
    public List<T> gather(T value) {
        byte[] bytes = combine(value, ValueCollective::concatenate);
        List<T> values = new ArrayList<>();
        if (root == CollectiveGroup.NO_ROOT || root == group.rank()) {
            decodeAll(bytes, values);
            Collections.rotate(values, Math.max(root, 0));
        }
        return values;
    }

    public T reduce(T value, BinaryOperator<T> operator) {
        BinaryOperator<byte[]> onBytes =
                (a, b) -> encode(operator.apply(decode(new ValueReader(a)), decode(new ValueReader(b))));
        return decode(new ValueReader(combine(value, onBytes)));
    }

    public List<T> exchange(Iterable<? extends T> items, ToIntFunction<? super T> owner) {
        byte[][] blocks = new byte[group.size()][];
        Arrays.fill(blocks, NO_BYTES);
        attempt(() -> encodeByOwner(items, owner, blocks));
        long bytes = Arrays.stream(blocks).mapToLong(block -> block.length).sum() - blocks[group.rank()].length;
        try (CallScope _ = begin(bytes / Math.max(1, blocks.length - 1))) {
            vote();
            steps.alltoall(blocks);
        }
        List<T> owned = new ArrayList<>();
        for (int pe = 0; pe < blocks.length; pe++) {
            decodeAll(blocks[pe], owned);
            blocks[pe] = NO_BYTES;
        }
        return owned;
    }

    public void redistribute(List<T> items, ToIntFunction<? super T> owner) {
        attempt(() -> requireChangeable(items));
        List<T> owned = exchange(items, owner);
        items.clear();
        items.addAll(owned);
    }

    private byte[] combine(T value, BinaryOperator<byte[]> operator) {
        byte[] bytes = attempt(() -> encode(value));
        try (CallScope _ = begin(bytes.length)) {
            bytes = steps.combine(
                    bytes, (a, b) -> a.length == 0 || b.length == 0 ? NO_BYTES : attempt(() -> operator.apply(a, b)));
            vote();
            return root == CollectiveGroup.NO_ROOT ? steps.broadcast(bytes) : bytes;
        }
    }

    private byte[] encodeByOwner(Iterable<? extends T> items, ToIntFunction<? super T> owner, byte[][] blocks) {
        @Nullable ValueWriter[] writers = new ValueWriter[blocks.length];
        for (T item : items) {
            int pe = owner.applyAsInt(item);
            if (pe < 0 || pe >= writers.length) {
                throw new IllegalArgumentException("owner gave " + pe
                        + ", which is out of range: the team's PEs are 0 to " + (writers.length - 1));
            }
            ValueWriter out = writers[pe];
            if (out == null) {
                out = new ValueWriter();
                writers[pe] = out;
            }
            type.write(item, out);
        }
        for (int pe = 0; pe < blocks.length; pe++) {
            ValueWriter out = writers[pe];
            blocks[pe] = out == null ? NO_BYTES : out.toByteArray();
            writers[pe] = null;
        }
        return NO_BYTES;
    }

    /** Finds out before any item moves, since they would be lost afterwards. */
    private byte[] requireChangeable(List<T> items) {
        try {
            if (items.isEmpty()) {
                items.add(nullAsValue());
                items.clear();
            } else {
                items.add(items.removeLast());
            }
            return NO_BYTES;
        } catch (UnsupportedOperationException e) {
            throw new IllegalArgumentException("items cannot be changed: give an ArrayList, or call exchange", e);
        }
    }

    private byte[] encode(@Nullable T value) {
        ValueWriter out = new ValueWriter();
        type.write(value, out);
        return out.toByteArray();
    }

    @SuppressWarnings("NullAway") // A null arrives only where the program gave one.
    private T decode(ValueReader in) {
        return type.read(in);
    }

    @SuppressWarnings("NullAway")
    private T nullAsValue() {
        return null;
    }

    private void decodeAll(byte[] bytes, List<T> values) {
        for (ValueReader in = new ValueReader(bytes); in.hasMore(); ) {
            values.add(decode(in));
        }
    }

    private static byte[] concatenate(byte[] a, byte[] b) {
        if (b.length > ValueWriter.MAX_BYTES - a.length) {
            throw new IllegalArgumentException("too large to gather: the limit for all PEs' values together is 1 GiB");
        }
        byte[] both = Arrays.copyOf(a, a.length + b.length);
        System.arraycopy(b, 0, both, a.length, b.length);
        return both;
    }

    private CallScope begin(long bytesPerMember) {
        return group.compound(steps.call(), bytesPerMember, root);
    }

    private byte[] attempt(Supplier<byte[]> work) {
        try {
            return failure == null ? work.get() : NO_BYTES;
        } catch (Throwable e) {
            failure = e;
            return NO_BYTES;
        }
    }

    private void vote() {
        Throwable own = failure;
        String first = FailureVote.firstFailure(
                steps, own == null ? null : "PE " + runtime.job.rank() + " threw " + Throwables.headline(own));
        if (own != null) {
            throw Throwables.rethrow(own);
        }
        if (first != null) {
            throw runtime.translate(
                    new Fault(Fault.FaultKind.SYSTEM, "a collective on " + type.name() + " failed, since " + first));
        }
    }
}
