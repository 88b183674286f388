package org.jshmem.internal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of an array one PE sends to whom, and where it puts those that it receives. A plan is immutable, needs
 * no communication to build, and serves any number of arrays, through a {@link NeighbourExchange}.
 *
 * <p>The n-th element that a PE sends to another is the n-th that the other receives from it, and both must name the
 * same number. A PE's senders may differ from its receivers. It waits for both.
 */
public final class ExchangePlan {
    /** Collects a plan's runs, in order. PEs are numbered in the team, and none is this PE itself. */
    public static final class Builder {
        private final Map<Integer, NeighbourRuns> runs = new TreeMap<>();

        /** Starts an empty plan. */
        public Builder() {}

        /** Appends {@code length} elements of the source, from {@code start} on, to the message for a PE. */
        public void send(int pe, int start, int length) {
            if (length > 0) {
                runsOf(pe).sent.add(start, length);
            }
        }

        /** Says where in the destination the next {@code length} elements of a PE's message belong. */
        public void receive(int pe, int start, int length) {
            if (length > 0) {
                runsOf(pe).received.add(start, length);
            }
        }

        /** Ends the use of this builder. */
        public ExchangePlan build() {
            return new ExchangePlan(runs);
        }

        private NeighbourRuns runsOf(int pe) {
            return runs.computeIfAbsent(pe, _ -> new NeighbourRuns(new ElementRuns(), new ElementRuns()));
        }
    }

    record NeighbourRuns(ElementRuns sent, ElementRuns received) {}

    final BitSet neighbours = new BitSet();
    private final int[] pes;
    private final NeighbourRuns[] runs;

    private ExchangePlan(Map<Integer, NeighbourRuns> byPe) {
        byPe.keySet().forEach(neighbours::set);
        pes = neighbours.stream().toArray();
        runs = byPe.values().stream()
                .map(both -> new NeighbourRuns(both.sent.complete(), both.received.complete()))
                .toArray(NeighbourRuns[]::new);
    }

    @Nullable
    NeighbourRuns runsOf(int pe) {
        int place = Arrays.binarySearch(pes, pe);
        return place < 0 ? null : runs[place];
    }
}
