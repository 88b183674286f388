package org.jshmem.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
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
import org.jshmem.mca.errors.Throwables;
import org.jshmem.sort.SampleSort;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on values. The program's code runs in it: accessors, constructors, operators and lists. What that
 * throws is held back until the PEs have voted on it, after decoding, so that they all leave the call together: that PE
 * with its own exception, and the others with one that quotes it.
 */
public final class ValueCollective<T> implements SampleSort.SortFailures {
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
        byte[] bytes = group.rank() == root ? bytesUnlessFailed(() -> encode(value)) : NO_BYTES;
        try (CallScope _ = begin(bytes.length)) {
            return decodeAndVote(steps.broadcast(bytes)).getFirst();
        }
    }

    /** Every PE's value: on the root if there is one, and otherwise on all. */
    public List<T> gather(T value) {
        List<T> values = combine(value, ValueCollective::concatenate);
        Collections.rotate(values, Math.max(root, 0));
        return values;
    }

    public T reduce(T value, BinaryOperator<T> operator) {
        BinaryOperator<byte[]> onBytes =
                (a, b) -> encode(operator.apply(decode(new ValueReader(a)), decode(new ValueReader(b))));
        return combine(value, onBytes).getFirst();
    }

    public List<T> exchange(Iterable<? extends T> items, ToIntFunction<? super T> owner) {
        byte[][] blocks = blocksByOwner(items, owner);
        try (CallScope _ = begin(meanBytesForOthers(blocks))) {
            steps.alltoall(blocks);
            return decodeAndVote(blocks);
        }
    }

    /** No list is touched until all items have arrived, and all are put back if any list refuses its new items. */
    public void redistribute(List<T> items, ToIntFunction<? super T> owner) {
        byte[][] blocks = blocksByOwner(items, owner);
        try (CallScope _ = begin(meanBytesForOthers(blocks))) {
            steps.alltoall(blocks);
            replaceOnAllOrNone(items, decodeAndVote(blocks));
        }
    }

    public void sort(List<T> items, Comparator<? super T> order) {
        try (CallScope _ = begin(0)) {
            replaceOnAllOrNone(items, new SampleSort<>(group, steps, this, type, order).sort(items));
        }
    }

    private void replaceOnAllOrNone(List<T> items, List<T> owned) {
        List<T> before = new ArrayList<>();
        runUnlessFailed(() -> {
            before.addAll(items);
            replaceItems(items, owned);
        });
        boolean replaced = failure == null;
        try {
            vote();
        } catch (RuntimeException | Error e) {
            if (replaced) {
                replaceItems(items, before);
            }
            throw e;
        }
    }

    private List<T> combine(T value, BinaryOperator<byte[]> operator) {
        byte[] bytes = bytesUnlessFailed(() -> encode(value));
        try (CallScope _ = begin(bytes.length)) {
            bytes = steps.combine(
                    bytes,
                    (a, b) ->
                            a.length == 0 || b.length == 0 ? NO_BYTES : bytesUnlessFailed(() -> operator.apply(a, b)));
            if (root == CollectiveGroup.NO_ROOT) {
                return decodeAndVote(steps.broadcast(bytes));
            }
            return decodeAndVote(root == group.rank() ? bytes : NO_BYTES);
        }
    }

    private byte[][] blocksByOwner(Iterable<? extends T> items, ToIntFunction<? super T> owner) {
        byte[][] blocks = new byte[group.size()][];
        Arrays.fill(blocks, NO_BYTES);
        runUnlessFailed(() -> encodeByOwner(items, owner, blocks));
        return blocks;
    }

    private long meanBytesForOthers(byte[][] blocks) {
        long bytes = Arrays.stream(blocks).mapToLong(block -> block.length).sum() - blocks[group.rank()].length;
        return bytes / Math.max(1, blocks.length - 1);
    }

    private void encodeByOwner(Iterable<? extends T> items, ToIntFunction<? super T> owner, byte[][] blocks) {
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
    }

    /** It adds before it removes, so that a list that refuses an item still has its old ones. */
    private static <T> void replaceItems(List<T> list, List<T> items) {
        int old = list.size();
        try {
            list.addAll(items);
            list.subList(0, old).clear();
        } catch (RuntimeException | Error e) {
            if (list.size() > old) {
                list.subList(old, list.size()).clear();
            }
            if (e instanceof UnsupportedOperationException) {
                throw new IllegalArgumentException("items cannot be changed: give an ArrayList", e);
            }
            throw e;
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

    /** The values in all blocks, which are let go of one by one. */
    private List<T> decodeAndVote(byte[]... blocks) {
        List<T> values = new ArrayList<>();
        runUnlessFailed(() -> {
            for (int i = 0; i < blocks.length; i++) {
                for (ValueReader in = new ValueReader(blocks[i]); in.hasMore(); ) {
                    values.add(decode(in));
                }
                blocks[i] = NO_BYTES;
            }
        });
        if (failure != null) {
            // They may have used up the Java heap, and the vote needs a little.
            values.clear();
        }
        vote();
        return values;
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

    @Override
    public void runUnlessFailed(Runnable work) {
        bytesUnlessFailed(() -> {
            work.run();
            return NO_BYTES;
        });
    }

    @Override
    public byte[] bytesUnlessFailed(Supplier<byte[]> work) {
        try {
            return failure == null ? work.get() : NO_BYTES;
        } catch (Throwable e) {
            failure = e;
            return NO_BYTES;
        }
    }

    @Override
    public void vote() {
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
