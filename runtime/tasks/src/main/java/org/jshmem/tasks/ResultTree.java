package org.jshmem.tasks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/**
 * The finished branches of the one tree along which results are combined. A branch covers 2<sup>k</sup> indices from a
 * multiple of 2<sup>k</sup>, cut off at the count. Two that make a larger one are combined as soon as both are here, so
 * a run of n tasks leaves at most 2 log n. Journals hold branches, so the tree never changes.
 *
 * <p>A branch's result is kept encoded. Decoding may change a value, as a record's constructor or a map's class does, so
 * each is decoded exactly once, whether or not it has been sent or saved.
 */
final class ResultTree<R> {
    private static final class Branch {
        long from;
        long to;
        byte[] bytes = RunPackets.EMPTY;
        int length;
        boolean journaled;

        void set(byte[] result, int resultLength) {
            if (bytes.length < resultLength) {
                bytes = new byte[resultLength];
            }
            System.arraycopy(result, 0, bytes, 0, resultLength);
            length = resultLength;
            journaled = false;
        }
    }

    private final long count;
    private final ValueType<R> type;
    private final BinaryOperator<R> operator;
    private final ValueWriter writer = new ValueWriter();
    private final ValueReader reader = new ValueReader(RunPackets.EMPTY);

    /** The branches in index order, and after them spare ones. */
    private Branch[] branches = {};

    private int size;

    ResultTree(long count, ValueType<R> type, BinaryOperator<R> operator) {
        this.count = count;
        this.type = type;
        this.operator = operator;
    }

    void add(ResultRun run) {
        add(run.from(), run.to(), run.bytes(), run.bytes().length);
    }

    void add(long from, long to, byte[] result, int length) {
        if (size == branches.length) {
            branches = Arrays.copyOf(branches, 2 * size + 1);
            for (int spare = size; spare < branches.length; spare++) {
                branches[spare] = new Branch();
            }
        }
        Branch added = branches[size];
        added.set(result, length);
        added.from = from;
        added.to = to;
        int at = size++;
        for (; at > 0 && branches[at - 1].from > from; at--) {
            swap(at - 1, at);
        }
        while (true) {
            if (areHalves(at - 1)) {
                combine(--at);
            } else if (areHalves(at)) {
                combine(at);
            } else {
                return;
            }
        }
    }

    /** The branches that have changed since the last call, or all. */
    List<ResultRun> take(boolean all) {
        List<ResultRun> runs = new ArrayList<>();
        for (Branch branch : Arrays.asList(branches).subList(0, size)) {
            if (all || !branch.journaled) {
                runs.add(new ResultRun(branch.from, branch.to, Arrays.copyOf(branch.bytes, branch.length)));
                branch.journaled = true;
            }
        }
        return runs;
    }

    List<ResultRun> removeAll() {
        List<ResultRun> runs = take(true);
        branches = new Branch[0];
        size = 0;
        return runs;
    }

    /** Whether this branch and the next are the two halves of a larger one. */
    private boolean areHalves(int at) {
        if (at < 0 || at + 1 >= size) {
            return false;
        }
        Branch left = branches[at];
        Branch right = branches[at + 1];
        long half = left.to - left.from;
        return left.to == right.from
                && (left.from & half) == 0
                && right.to - right.from == Math.min(half, count - left.to);
    }

    @SuppressWarnings("NullAway") // The operator gets a null only where the program gave one.
    private void combine(int at) {
        Branch left = branches[at];
        Branch right = branches[at + 1];
        writer.truncate(0);
        type.write(operator.apply(decode(left), decode(right)), writer);
        left.set(writer.array(), writer.size());
        left.to = right.to;
        size--;
        for (int gap = at + 1; gap < size; gap++) {
            swap(gap, gap + 1);
        }
    }

    private @Nullable R decode(Branch branch) {
        reader.wrap(branch.bytes, 0, branch.length);
        return type.read(reader);
    }

    private void swap(int a, int b) {
        Branch first = branches[a];
        branches[a] = branches[b];
        branches[b] = first;
    }
}
