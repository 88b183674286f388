package org.jshmem.tasks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/** Results that are combined into one. */
final class ReducedResults<R> implements TaskResults<R, @Nullable R> {
    private final long count;
    private final ValueType<R> type;
    private final ValueWriter writer = new ValueWriter();
    private final ValueReader reader = new ValueReader(RunPackets.EMPTY);
    private @Nullable R copy;

    /** Guarded by this. */
    private final ResultTree<R> tree;

    ReducedResults(long count, ValueType<R> type, BinaryOperator<R> operator) {
        this.count = count;
        this.type = type;
        this.tree = new ResultTree<>(count, type, operator);
    }

    @Override
    public void copy(@Nullable R result) {
        writer.truncate(0);
        type.write(result, writer);
        reader.wrap(writer.array(), 0, writer.size());
        copy = type.read(reader);
    }

    @Override
    public synchronized void add(long index) {
        tree.add(index, index + 1, copy);
    }

    @Override
    public synchronized void restore(List<ResultRun> runs, FarmSteps steps) {
        sendHome(new ArrayList<>(runs), steps);
    }

    @Override
    public synchronized List<ResultRun> takeForJournal(boolean all) {
        return tree.encode(all);
    }

    @Override
    public boolean supersedesRuns() {
        return true;
    }

    /** Afterwards the first PE holds the whole tree's result, for the journal, and the others hold nothing. */
    @Override
    public synchronized @Nullable R finish(FarmSteps steps) {
        List<ResultRun> own = new ArrayList<>();
        steps.attempt(() -> own.addAll(tree.removeAll()));
        sendHome(own, steps);
        byte[] root = steps.combine(steps.attemptBytes(() -> RunPackets.pack(tree.removeAll())), (first, second) -> {
            RunPackets.unpack(first).forEach(tree::add);
            RunPackets.unpack(second).forEach(tree::add);
            return RunPackets.pack(tree.removeAll());
        });
        copy = null;
        steps.attempt(() -> {
            for (ResultRun whole : RunPackets.unpack(root)) {
                copy = type.read(new ValueReader(whole.bytes()));
                if (steps.rank == 0) {
                    tree.add(whole);
                }
            }
        });
        return copy;
    }

    /**
     * Gives each branch to the PE in whose equal share of the indices it starts. Neighbours then meet and are combined, so
     * that no PE comes to hold the loose branches of all others.
     */
    private void sendHome(List<ResultRun> runs, FarmSteps steps) {
        long share = Math.ceilDiv(count, steps.size);
        byte[][] packets = new byte[steps.size][];
        Arrays.fill(packets, RunPackets.EMPTY);
        steps.attempt(() -> runs.stream()
                .collect(Collectors.groupingBy(run -> (int) (run.from() / share)))
                .forEach((home, its) -> packets[home] = RunPackets.pack(its)));
        runs.clear();
        steps.alltoall(packets);
        for (int pe = 0; pe < packets.length; pe++) {
            byte[] packet = packets[pe];
            packets[pe] = RunPackets.EMPTY;
            steps.attempt(() -> RunPackets.unpack(packet).forEach(tree::add));
        }
    }
}
