package org.jshmem;

import java.time.Duration;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.runtime.PeRuntime;

/**
 * What one PE had counted when {@link Monitor#counters()} was called. It never changes.
 *
 * <p>An operation counts at the PE that starts it, whichever way its data moves. PEs are numbered as in the world team.
 * Local access and access through {@code segment(pe)} or a buffer view are not counted.
 */
public final class Counters {
    /** The kinds of traffic. A later release may add constants. */
    public enum Operation {
        /** {@code put} and {@code putNbi}. A strided put counts once for each element or block. */
        PUT,
        /** {@code putSignal} and {@code putSignalNbi}. Their bytes are the data's, without the signal. */
        PUT_SIGNAL,
        /** {@code get} and {@code getInto}. */
        GET,
        /** {@code getIntoNbi}. */
        GET_NBI,
        /** Atomics that return nothing. */
        ATOMIC,
        /** Atomics that return a value. */
        FETCHING_ATOMIC,
        /** Atomics that fetch a value without blocking. */
        FETCHING_ATOMIC_NBI,
        /**
         * The logical volume of barriers and data collectives, whatever their algorithm: one message for each other
         * member. A scan counts only later members, and a collective with a root counts only at the root.
         */
        COLLECTIVE,
        /** What the library itself sends through the transports, to carry out collectives, mailboxes and locks. */
        INTERNAL,
        /** The halos of grids and sparse products: one for each neighbour in each exchange. */
        HALO
    }

    /** Where a PE waits. A handler that runs meanwhile is no part of the wait. A later release may add constants. */
    public enum Wait {
        /** In a barrier or a sync. */
        BARRIER,
        /** In any other collective, allocation included, or for halos. */
        COLLECTIVE,
        /** In a quiet, a barrier's included. A job that uses only shared memory has none that waits. */
        QUIET,
        /** In a {@code waitUntil} of any form that was not satisfied at once. */
        WAIT_UNTIL,
        /** For a lock. */
        LOCK,
        /** In a {@link Mailbox#send}, for room at the receiver. */
        MAILBOX
    }

    private static final int ALL_PES = -1;

    private final PeRuntime owner;
    private final PhaseProfile counts;

    Counters(PeRuntime owner, PhaseProfile counts) {
        this.owner = owner;
        this.counts = counts;
    }

    /** {@return how long these counters ran, pauses left out} */
    public Duration elapsed() {
        return Duration.ofNanos(counts.nanos());
    }

    /**
     * {@return how many operations of one kind this PE started}
     *
     * @param operation the kind
     */
    public long count(Operation operation) {
        return sizes(operation, ALL_PES).count();
    }

    /**
     * {@return how many operations of one kind this PE aimed at one PE}
     *
     * @param operation the kind
     * @param pe the target
     */
    public long count(Operation operation, int pe) {
        return sizes(operation, checked(pe)).count();
    }

    /**
     * {@return the bytes of the operations of one kind}
     *
     * @param operation the kind
     */
    public long bytes(Operation operation) {
        return sizes(operation, ALL_PES).sum();
    }

    /**
     * {@return the bytes of the operations of one kind that were aimed at one PE}
     *
     * @param operation the kind
     * @param pe the target
     */
    public long bytes(Operation operation, int pe) {
        return sizes(operation, checked(pe)).sum();
    }

    /**
     * {@return the operations of one kind by size, in a new array of 64 counts} Element 0 counts the empty ones, and
     * element k those of 2<sup>k-1</sup> to 2<sup>k</sup> - 1 bytes.
     *
     * @param operation the kind
     */
    public long[] sizeHistogram(Operation operation) {
        return buckets(sizes(operation, ALL_PES));
    }

    /**
     * {@return the same as {@link #sizeHistogram(Operation)}, for one target}
     *
     * @param operation the kind
     * @param pe the target
     */
    public long[] sizeHistogram(Operation operation, int pe) {
        return buckets(sizes(operation, checked(pe)));
    }

    /**
     * {@return how many waits of one kind have ended}
     *
     * @param wait the kind
     */
    public long waitCount(Wait wait) {
        return times(wait).count();
    }

    /**
     * {@return how long those waits took, summed over this PE's threads}
     *
     * @param wait the kind
     */
    public Duration waitTime(Wait wait) {
        return Duration.ofNanos(times(wait).sum());
    }

    /**
     * {@return how many collective calls this PE made on a team} Allocations count for the world team. Split teams with
     * the same members in the same order count as one.
     *
     * @param team one of this PE's teams, destroyed or not
     */
    public long collectiveCount(Team team) {
        return total(team, TeamTotal::calls);
    }

    /**
     * {@return the part of {@link Operation#COLLECTIVE}'s bytes that is due to one team}
     *
     * @param team one of this PE's teams, destroyed or not
     */
    public long collectiveBytes(Team team) {
        return total(team, TeamTotal::bytes);
    }

    /** {@return the counters that are not zero, on one line, for people to read} */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("PE " + owner.job.rank() + " in " + elapsed());
        for (Operation operation : Operation.values()) {
            if (count(operation) > 0) {
                text.append("; " + operation + " " + count(operation) + " (" + bytes(operation) + " bytes)");
            }
        }
        for (Wait wait : Wait.values()) {
            if (waitCount(wait) > 0) {
                text.append("; waits in " + wait + " " + waitCount(wait) + " (" + waitTime(wait) + ")");
            }
        }
        return text.toString();
    }

    private int checked(int pe) {
        int size = owner.job.size();
        if (pe < 0 || pe >= size) {
            throw new IllegalArgumentException("pe " + pe + " is out of range: the PEs are 0 to " + (size - 1));
        }
        return pe;
    }

    private PowerOfTwoHistogram sizes(Operation operation, int pe) {
        var kind = OperationKind.valueOf(operation.name());
        return counts.flows().stream()
                .filter(flow -> flow.operation() == kind && (pe == ALL_PES || flow.peer() == pe))
                .map(PeerTraffic::sizes)
                .reduce(PowerOfTwoHistogram.EMPTY, PowerOfTwoHistogram::plus);
    }

    private PowerOfTwoHistogram times(Wait wait) {
        return counts.waitsIn(WaitKind.valueOf(wait.name()));
    }

    private long total(Team team, ToLongFunction<TeamTotal> field) {
        TeamName name = Objects.requireNonNull(team, "team").roster().name();
        return counts.teams().stream()
                .filter(total -> total.team().equals(name))
                .mapToLong(field)
                .sum();
    }

    private static long[] buckets(PowerOfTwoHistogram sizes) {
        return IntStream.range(0, PowerOfTwoHistogram.BUCKETS)
                .mapToLong(sizes::count)
                .toArray();
    }
}
