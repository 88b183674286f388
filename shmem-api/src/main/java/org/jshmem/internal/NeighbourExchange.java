package org.jshmem.internal;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jshmem.Team;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.NeighbourCall;
import org.jshmem.internal.ExchangePlan.NeighbourRuns;

/**
 * Runs one or more {@link ExchangePlan}s as one call of the program's, with one message for each neighbour:
 *
 * {@snippet :
 * exchange.add(plan, x, ghosts);
 * try (exchange) {
 *     exchange.start("SparseMatrix.multiply", NeighbourExchange.identity(matrixId, vectorId), description);
 *     multiplyOwnColumns();
 *     exchange.finish();
 *     multiplyOtherColumns();
 * }
 * }
 *
 * <p>All PEs of the team make the call, even those with no neighbours, in the same place among their collective calls.
 * It takes no vote, needs no set-up, and allocates nothing once its buffers have grown. The team owns those buffers, so
 * an exchange is cheap to make, needs no freeing, and may be used again once it is closed.
 *
 * <p>PEs that make different calls all get a CollectiveMismatchException, some of them in a later call. After an
 * interrupt the same call may be made again, so work between the two halves should be safe to repeat.
 */
public final class NeighbourExchange implements AutoCloseable {
    private final Team team;
    private final CollectiveGroup group;
    private final PlannedMessages messages = new PlannedMessages();
    private boolean started;

    public NeighbourExchange(Team team) {
        this.team = team;
        this.group = TeamInternals.of(team).group;
    }

    /** Folds one more argument of a call into its identity. */
    public static long identity(long earlier, long argument) {
        return CallSignature.mix(CallSignature.mix(earlier) + argument + 1);
    }

    /** Adds a plan to the next call. The arrays are both {@code double[]} or both {@code float[]}, and may be one. */
    public void add(ExchangePlan plan, Object source, Object dest) {
        messages.plans.add(plan);
        messages.sources.add(source);
        messages.dests.add(dest);
        messages.neighbours.or(plan.neighbours);
    }

    /**
     * Sends, and does not wait. The sources may change afterwards. No collective call may come before {@link #finish}.
     *
     * @param name what a profile calls it
     * @param identity what must be the same on all PEs, besides the name
     * @param description completes "PE 3 calls"; it is asked for only when something goes wrong
     * @return whether this takes up a call that an interrupt ended, with no call on the team in between
     */
    public boolean start(String name, long identity, Supplier<String> description) {
        team.checkCollectiveAllowed();
        messages.name = name;
        messages.identity = identity(name.hashCode(), identity);
        messages.description = description;
        boolean resumed = group.startNeighbourCall(messages);
        started = true;
        return resumed;
    }

    /** Waits for the neighbours, and fills the destinations. If it throws, they are unchanged. */
    public void finish() {
        group.finishNeighbourCall(true);
    }

    /** The same after work that cannot be repeated. An interrupt does not end the wait, and stays set. */
    public void finishUninterruptibly() {
        group.finishNeighbourCall(false);
    }

    /** Ends the call and forgets its plans. A call that has started and not finished counts as interrupted. */
    @Override
    public void close() {
        try {
            if (started) {
                started = false;
                group.closeNeighbourCall();
            }
        } finally {
            messages.clear();
        }
    }

    /** A message holds each plan's elements in turn. */
    private static final class PlannedMessages implements NeighbourCall {
        final List<ExchangePlan> plans = new ArrayList<>();
        final List<Object> sources = new ArrayList<>();
        final List<Object> dests = new ArrayList<>();
        final BitSet neighbours = new BitSet();
        String name = "";
        long identity;
        Supplier<String> description = String::new;

        void clear() {
            plans.clear();
            sources.clear();
            dests.clear();
            neighbours.clear();
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public long identity() {
            return identity;
        }

        @Override
        public String describe() {
            return description.get();
        }

        @Override
        public int nextNeighbour(int from) {
            return neighbours.nextSetBit(from);
        }

        @Override
        public long bytesTo(int neighbour) {
            return bytes(neighbour, true);
        }

        @Override
        public long bytesFrom(int neighbour) {
            return bytes(neighbour, false);
        }

        @Override
        public void pack(int neighbour, MemorySegment message, long offset) {
            for (int n = 0; n < plans.size(); n++) {
                NeighbourRuns runs = plans.get(n).runsOf(neighbour);
                if (runs != null) {
                    runs.sent().pack(sources.get(n), message, offset);
                    offset += runs.sent().bytesIn(sources.get(n));
                }
            }
        }

        @Override
        public void unpack(int neighbour, MemorySegment message, long offset) {
            for (int n = 0; n < plans.size(); n++) {
                NeighbourRuns runs = plans.get(n).runsOf(neighbour);
                if (runs != null) {
                    runs.received().unpack(message, offset, dests.get(n));
                    offset += runs.received().bytesIn(dests.get(n));
                }
            }
        }

        private long bytes(int neighbour, boolean sent) {
            long bytes = 0;
            for (int n = 0; n < plans.size(); n++) {
                NeighbourRuns runs = plans.get(n).runsOf(neighbour);
                if (runs != null) {
                    bytes += (sent ? runs.sent() : runs.received()).bytesIn(sources.get(n));
                }
            }
            return bytes;
        }
    }
}
