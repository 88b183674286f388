package org.jshmem.tasks;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/** Results that are all kept, as bytes until the end. */
final class CollectedResults<R> implements TaskResults<List<R>> {
    /** A run ends once it is this long, which bounds what one damaged byte of a journal costs. */
    private static final int RUN_BYTES = 16 << 10;

    /** About how much of all PEs' results travels at a time. */
    private static final long ROUND_BYTES = 16 << 20;

    private final int count;
    private final ValueType<R> type;
    private final ArrayDeque<ResultRun> journaled = new ArrayDeque<>();
    private final List<ResultRun> fresh = new ArrayList<>();
    private final ByteArrayOutputStream openRun = new ByteArrayOutputStream();
    private long openFrom;
    private long openTo;

    CollectedResults(int count, ValueType<R> type) {
        this.count = count;
        this.type = type;
    }

    @Override
    public void add(long index, ValueWriter result) {
        if (index != openTo || openRun.size() >= RUN_BYTES) {
            closeRun();
            openFrom = index;
            openTo = index;
        }
        openRun.write(result.array(), 0, result.size());
        openTo++;
    }

    @Override
    public void restore(List<ResultRun> runs, FarmSteps steps) {
        journaled.addAll(runs);
    }

    /** A journal never needs the earlier runs again, since none is superseded. */
    @Override
    public List<ResultRun> takeForJournal(boolean all) {
        closeRun();
        List<ResultRun> runs = List.copyOf(fresh);
        journaled.addAll(runs);
        fresh.clear();
        return runs;
    }

    @Override
    public boolean supersedesRuns() {
        return false;
    }

    @Override
    public List<R> finish(FarmSteps steps) {
        List<R> all = new ArrayList<>();
        steps.attempt(() -> {
            takeForJournal(false);
            all.addAll(Collections.nCopies(count, null));
        });
        while (true) {
            byte[] round = steps.combine(steps.attemptBytes(() -> nextPacket(steps.size)), RunPackets::join);
            if (round.length == 0) {
                return all;
            }
            steps.attempt(() -> RunPackets.unpack(round).forEach(run -> decode(run, all)));
        }
    }

    private byte[] nextPacket(int pes) {
        List<ResultRun> runs = new ArrayList<>();
        for (long bytes = 0; !journaled.isEmpty() && bytes <= ROUND_BYTES / pes; ) {
            runs.add(journaled.remove());
            bytes += RunPackets.size(runs.getLast());
        }
        return RunPackets.pack(runs);
    }

    @SuppressWarnings("NullAway") // A null arrives only where the program gave one.
    private void decode(ResultRun run, List<R> all) {
        ValueReader in = new ValueReader(run.bytes());
        for (long index = run.from(); index < run.to(); index++) {
            all.set((int) index, type.read(in));
        }
    }

    private void closeRun() {
        if (openTo > openFrom) {
            fresh.add(new ResultRun(openFrom, openTo, openRun.toByteArray()));
            openRun.reset();
            openFrom = openTo;
        }
    }
}
