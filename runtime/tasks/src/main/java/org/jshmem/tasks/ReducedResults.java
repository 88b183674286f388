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
final class ReducedResults<R> implements TaskResults<@Nullable R> {
    private final long count;
    private final ValueType<R> type;
    private final ResultTree<R> tree;

    ReducedResults(long count, ValueType<R> type, BinaryOperator<R> operator) {
        this.count = count;
        this.type = type;
        this.tree = new ResultTree<>(count, type, operator);
    }

    @Override
    public void add(long index, ValueWriter result) {
        tree.add(index, index + 1, result.array(), result.size());
    }

    @Override
    public void restore(List<ResultRun> runs, FarmSteps steps) {
        sendHome(new ArrayList<>(runs), steps);
    }

    @Override
    public List<ResultRun> takeForJournal(boolean all) {
        return tree.take(all);
    }

    @Override
    public boolean supersedesRuns() {
        return true;
    }

    /** Afterwards the first PE holds the whole tree's result, for the journal, and the others hold nothing. */
    @Override
    public @Nullable R finish(FarmSteps steps) {
        List<ResultRun> own = new ArrayList<>();
        steps.attempt(() -> own.addAll(tree.removeAll()));
        sendHome(own, steps);
        byte[] root = steps.combine(steps.attemptBytes(() -> RunPackets.pack(tree.removeAll())), (first, second) -> {
            RunPackets.unpack(first).forEach(tree::add);
            RunPackets.unpack(second).forEach(tree::add);
            return RunPackets.pack(tree.removeAll());
        });
        List<@Nullable R> whole = new ArrayList<>();
        steps.attempt(() -> {
            for (ResultRun run : RunPackets.unpack(root)) {
                whole.add(type.read(new ValueReader(run.bytes())));
                if (steps.rank == 0) {
                    tree.add(run);
                }
            }
        });
        return whole.isEmpty() ? null : whole.getFirst();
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
