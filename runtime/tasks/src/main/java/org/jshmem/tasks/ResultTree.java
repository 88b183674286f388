package org.jshmem.tasks;

import java.util.ArrayList;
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
 */
final class ResultTree<R> {
    private static final class Branch<R> {
        final long from;
        long to;

        @Nullable
        R value;

        boolean journaled;

        Branch(long from, long to, @Nullable R value) {
            this.from = from;
            this.to = to;
            this.value = value;
        }
    }

    private final long count;
    private final ValueType<R> type;
    private final BinaryOperator<R> operator;

    /** In index order. */
    private final List<Branch<R>> branches = new ArrayList<>();

    /** Where the latest branch went. The next one is nearly always its neighbour. */
    private int latest;

    ResultTree(long count, ValueType<R> type, BinaryOperator<R> operator) {
        this.count = count;
        this.type = type;
        this.operator = operator;
    }

    void add(ResultRun run) {
        add(run.from(), run.to(), type.read(new ValueReader(run.bytes())));
    }

    void add(long from, long to, @Nullable R value) {
        int at = Math.min(latest, branches.size());
        while (at < branches.size() && branches.get(at).from < from) {
            at++;
        }
        while (at > 0 && branches.get(at - 1).from > from) {
            at--;
        }
        branches.add(at, new Branch<>(from, to, value));
        while (true) {
            if (areHalves(at - 1)) {
                combine(--at);
            } else if (areHalves(at)) {
                combine(at);
            } else {
                latest = at;
                return;
            }
        }
    }

    /** Encodes the branches that have changed since the last call, or all. */
    List<ResultRun> encode(boolean all) {
        List<ResultRun> runs = new ArrayList<>();
        ValueWriter out = new ValueWriter();
        for (Branch<R> branch : branches) {
            if (all || !branch.journaled) {
                out.truncate(0);
                type.write(branch.value, out);
                runs.add(new ResultRun(branch.from, branch.to, out.toByteArray()));
                branch.journaled = true;
            }
        }
        return runs;
    }

    List<ResultRun> removeAll() {
        List<ResultRun> runs = encode(true);
        branches.clear();
        return runs;
    }

    /** Whether this branch and the next are the two halves of a larger one. */
    private boolean areHalves(int at) {
        if (at < 0 || at + 1 >= branches.size()) {
            return false;
        }
        Branch<R> left = branches.get(at);
        Branch<R> right = branches.get(at + 1);
        long half = left.to - left.from;
        return left.to == right.from
                && (left.from & half) == 0
                && right.to - right.from == Math.min(half, count - left.to);
    }

    @SuppressWarnings("NullAway") // The operator gets a null only where the program gave one.
    private void combine(int at) {
        Branch<R> right = branches.remove(at + 1);
        Branch<R> left = branches.get(at);
        try {
            left.value = operator.apply(left.value, right.value);
        } catch (Throwable e) {
            // The operator may have changed the value, which must not reach the journal.
            branches.remove(at);
            throw e;
        }
        left.to = right.to;
        left.journaled = false;
    }
}
