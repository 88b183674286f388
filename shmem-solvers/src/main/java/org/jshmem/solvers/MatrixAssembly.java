package org.jshmem.solvers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;

/**
 * Makes a matrix from entries that any PE may hold. They move twice, since the rows can be shared out evenly only once
 * the entries at each place have met and become one.
 */
final class MatrixAssembly {
    private static final int SAMPLES_PER_PE = 64;
    private static final int MAX_ROUNDS = 64;
    private static final int LEAST_ROUND_ENTRIES = 1 << 13;

    // A message's first words. Its entries, or their count, follow.
    private static final int RECEIVER = 0;
    private static final int SENDER = 1;
    private static final int HEADER = 2;

    private final CompoundCall call;
    private final Team team;
    private final int pes;
    private EntryList entries;

    private MatrixAssembly(CompoundCall call, Team team, EntryList entries) {
        this.call = call;
        this.team = team;
        this.pes = team.nPes();
        this.entries = entries;
    }

    /** Collective, within an open call that all PEs have entered. It uses up the list. */
    static SparseMatrix assemble(CompoundCall call, Team team, EntryList entries) {
        return new MatrixAssembly(call, team, entries).assemble();
    }

    private SparseMatrix assemble() {
        step(() -> {
            entries.sort();
            RepeatedEntries.shorten(entries);
        });
        move(cutsBetweenSampledPlaces());
        step(() -> {
            entries.sort();
            RepeatedEntries.merge(entries);
        });

        long nonZeros = team.reduce(ReduceOp.SUM, entries.size());
        VectorLayout rows = balancedRows(nonZeros);
        VectorLayout columns = entries.rows == entries.columns ? rows : VectorLayout.even(team, entries.columns);
        move(IntStream.rangeClosed(0, pes)
                .mapToLong(pe -> entries.countBefore(rows.start(pe), 0))
                .toArray());

        AtomicReference<LocalRows> stored = new AtomicReference<>();
        step(() -> stored.set(new LocalRows(entries, rows, columns)));
        LocalRows own = Objects.requireNonNull(stored.get());
        List<int[]> requests = team.exchange(int[].class, own.gathered.requests(), GatheredColumns::receiverOf);
        step(() -> own.gathered.plan(requests));
        return new SparseMatrix(new OperatorRanges(columns, rows), own, nonZeros);
    }

    /** Cuts this PE's entries at the same places as all others do, which give the PEs about as many each. */
    private long[] cutsBetweenSampledPlaces() {
        long stride = Math.max(1, team.reduce(ReduceOp.SUM, entries.size()) / ((long) pes * SAMPLES_PER_PE));
        // With a random first sample, the PEs' errors cancel. The matrix does not depend on these cuts.
        long first = ThreadLocalRandom.current().nextLong(stride);
        long[] own = new long[(int) Math.ceilDiv(entries.size() - first, stride) * entries.width];
        for (int at = 0; at < own.length; at += entries.width, first += stride) {
            entries.copyTo(first, first + 1, own, at);
        }
        EntryList samples = new EntryList(entries.rows, entries.columns);
        team.collect(long[].class, own).forEach(words -> samples.copyFrom(words, 0, samples.size()));
        samples.sort();
        long[] cuts = new long[pes + 1];
        for (int pe = 1; pe < pes && samples.size() > 0; pe++) {
            long sample = VectorLayout.evenCut(samples.size(), pe, pes);
            cuts[pe] = entries.countBefore(samples.row(sample), samples.column(sample));
        }
        cuts[pes] = entries.size();
        return cuts;
    }

    /**
     * A PE's range starts with the row of the entry at which an equal share would. Empty rows before that may go to either
     * side, so they go where they even out the vectors.
     */
    private VectorLayout balancedRows(long nonZeros) {
        long before = team.exscan(ReduceOp.SUM, entries.size());
        long[] latest = new long[pes];
        for (int pe = 0; pe < pes; pe++) {
            long entry = VectorLayout.evenCut(nonZeros, pe, pes) - before;
            latest[pe] = entry >= 0 && entry < entries.size() ? entries.row(entry) : entries.rows;
        }
        team.reduce(ReduceOp.MIN, latest);
        long[] earliest = new long[pes];
        for (int pe = 0; pe < pes; pe++) {
            long count = entries.countBefore(latest[pe], 0);
            earliest[pe] = count == 0 ? 0 : entries.row(count - 1) + 1;
        }
        team.reduce(ReduceOp.MAX, earliest);
        long[] starts = new long[pes + 1];
        Arrays.setAll(starts, pe -> VectorLayout.evenCut(entries.rows, pe, pes));
        for (int pe = 0; pe < pes; pe++) {
            starts[pe] = Math.clamp(starts[pe], earliest[pe], latest[pe]);
        }
        return new VectorLayout(team, starts);
    }

    /**
     * Sends each PE the entries between its cuts, which it keeps in the senders' order. A round carries the same fraction
     * of every message, so neither a sender nor a receiver needs much room for it.
     */
    private void move(long[] cuts) {
        List<long[]> counts = IntStream.range(0, pes)
                .filter(pe -> cuts[pe + 1] > cuts[pe])
                .mapToObj(pe -> new long[] {pe, team.myPe(), cuts[pe + 1] - cuts[pe]})
                .toList();
        long[] next = new long[pes + 1];
        exchange(counts).forEach(count -> next[(int) count[SENDER] + 1] = count[HEADER]);
        for (int pe = 0; pe < pes; pe++) {
            next[pe + 1] += next[pe];
        }

        long most = team.reduce(ReduceOp.MAX, Math.max(entries.size(), next[pes]));
        int rounds = Math.clamp(most / LEAST_ROUND_ENTRIES, 1, MAX_ROUNDS);
        EntryList received = new EntryList(entries.rows, entries.columns);
        for (int round = 0; round < rounds; round++) {
            int current = round;
            List<long[]> sent = new ArrayList<>();
            step(() -> pack(cuts, current, rounds, sent));
            List<long[]> messages = exchange(sent);
            step(() -> {
                for (long[] message : messages) {
                    int sender = (int) message[SENDER];
                    next[sender] = received.copyFrom(message, HEADER, next[sender]);
                }
            });
        }
        entries.clear();
        entries = received;
    }

    private void pack(long[] cuts, int round, int rounds, List<long[]> messages) {
        for (int pe = 0; pe < pes; pe++) {
            long from = cuts[pe] + VectorLayout.evenCut(cuts[pe + 1] - cuts[pe], round, rounds);
            long to = cuts[pe] + VectorLayout.evenCut(cuts[pe + 1] - cuts[pe], round + 1, rounds);
            if (to > from) {
                long[] message = new long[Math.toIntExact(HEADER + (to - from) * entries.width)];
                message[RECEIVER] = pe;
                message[SENDER] = team.myPe();
                entries.copyTo(from, to, message, HEADER);
                entries.release(cuts[pe], to);
                messages.add(message);
            }
        }
    }

    private List<long[]> exchange(List<long[]> messages) {
        return team.exchange(long[].class, messages, message -> (int) message[RECEIVER]);
    }

    private void step(CompoundCall.LocalWork work) {
        call.onEveryPe(
                "assemble a " + entries.rows + " x " + entries.columns + " matrix",
                HeapSteps.explained(work, entries::clear));
    }
}
