package org.jshmem.collectives;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jshmem.collectives.rules.Decisions;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.collectives.wire.Wire;
import org.jshmem.mca.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A team below the API. Offsets are bytes in the symmetric heap, counts and strides are elements, and ranks are the
 * group's. The caller has checked bounds, roots, overlap, and that the operator fits the type.
 *
 * <p>Every collective synchronises, and succeeds on all members or on none. After a {@link Fault} of kind MISMATCH or
 * INTERRUPTED nothing has changed, and the group is ready for its next call. Any thread may call, but one at a time.
 */
public final class Group {
    private static final long NO_MEMORY = -1;
    private static final long[] NO_ARRAY = {};
    private static final VarHandle BUSY;

    static {
        try {
            BUSY = MethodHandles.lookup().findVarHandle(Group.class, "busy", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Which of the {@link Routines} does a call. */
    private enum Form {
        SYNC,
        FAREWELL,
        BUFFERS,
        VALUE,
        COLLECT,
        ARRAY,
        VALUES
    }

    private final Groups groups;
    private final Seat seat;
    private final Signature signature = new Signature();
    private final Position position;
    private final Watch watch;
    private final Routines routines;
    private final Wire wire;
    private final Whereabouts whereabouts;
    private boolean destroyed;
    private long splits;

    @SuppressWarnings("UnusedVariable") // Reached through BUSY.
    private volatile boolean busy;

    Group(Groups groups, Seat seat, long id, Decisions decisions) {
        this.groups = groups;
        this.seat = seat;
        this.whereabouts = groups.whereabouts();
        this.position = new Position(seat, id);
        this.watch = new Watch(seat, position, signature, whereabouts);
        this.routines = new Routines(seat, watch, decisions);
        this.wire = routines.wire();
        whereabouts.register(id, watch);
    }

    public int rank() {
        return seat.rank();
    }

    public int size() {
        return seat.size();
    }

    /** The members' world ranks, in a new array. */
    public int[] worldPes() {
        return seat.worldPes();
    }

    /** A barrier, with no quiet. */
    public void sync(Call call) {
        claim(call);
        run(Form.SYNC, 0, 0, NO_ARRAY);
    }

    /** A sync that checks that a, b and c are the same on all members, and returns the largest vote. */
    public long agree(Call call, long a, long b, long c, long vote) {
        claim(call).type(ElementType.LONG).op(Operator.MAX).arguments(a, b, c);
        return run(Form.VALUE, vote, 0, NO_ARRAY);
    }

    public void broadcast(ElementType t, long dest, long source, long count, int root) {
        move(claim(Call.BROADCAST).root(root), t, dest, source, count);
    }

    public void gather(ElementType t, long dest, long source, long count, int root) {
        move(claim(Call.GATHER).root(root), t, dest, source, count);
    }

    public void scatter(ElementType t, long dest, long source, long count, int root) {
        move(claim(Call.SCATTER).root(root), t, dest, source, count);
    }

    /**
     * Returns the total of the counts.
     *
     * @throws IllegalArgumentException on all members, before any data moves, if that exceeds a dest's capacity or the
     *     filled part of dest overlaps a member's source
     */
    public long collect(ElementType t, long dest, long destCapacity, long source, long count) {
        claim(Call.COLLECT).type(t).buffers(dest, source, 0);
        long total = run(Form.COLLECT, count, destCapacity, NO_ARRAY);
        if (total == Routines.OVERLAP) {
            throw new IllegalArgumentException("dest overlaps source: collect needs separate buffers");
        }
        if (total < 0) {
            throw new IllegalArgumentException("dest is too short: the PEs collect " + ~total + " elements, and "
                    + (~total > destCapacity ? "dest has length " + destCapacity : "another PE's dest has fewer"));
        }
        return total;
    }

    public void fcollect(ElementType t, long dest, long source, long count) {
        move(claim(Call.FCOLLECT), t, dest, source, count);
    }

    public void alltoall(ElementType t, long dest, long source, long count) {
        move(claim(Call.ALLTOALL), t, dest, source, count);
    }

    public void alltoalls(ElementType t, long dest, long destStride, long source, long sourceStride, long count) {
        move(claim(Call.ALLTOALLS).strides(destStride, sourceStride), t, dest, source, count);
    }

    public void reduce(Operator op, ElementType t, long dest, long source, long count) {
        move(claim(Call.REDUCE).op(op), t, dest, source, count);
    }

    /** Leaves dest alone on all but the root. */
    public void reduceTo(Operator op, ElementType t, long dest, long source, long count, int root) {
        move(claim(Call.REDUCE_TO).op(op).root(root), t, dest, source, count);
    }

    public void inscan(Operator op, ElementType t, long dest, long source, long count) {
        move(claim(Call.INSCAN).op(op), t, dest, source, count);
    }

    /** Rank 0 gets the operator's identity. */
    public void exscan(Operator op, ElementType t, long dest, long source, long count) {
        move(claim(Call.EXSCAN).op(op), t, dest, source, count);
    }

    public void reduceScatter(Operator op, ElementType t, long dest, long source, long count) {
        move(claim(Call.REDUCE_SCATTER).op(op), t, dest, source, count);
    }

    /** Reduces a long, or the raw bits of a double. */
    public long reduceValue(Operator op, ElementType t, long bits) {
        claim(Call.REDUCE_VALUE).op(op).type(t);
        return run(Form.VALUE, bits, 0, NO_ARRAY);
    }

    public long exscanValue(Operator op, long value) {
        claim(Call.EXSCAN_VALUE).op(op).type(ElementType.LONG);
        return run(Form.VALUE, value, 0, NO_ARRAY);
    }

    public long broadcastValue(ElementType t, long bits, int root) {
        claim(Call.BROADCAST_VALUE).type(t).root(root);
        return run(Form.VALUE, bits, 0, NO_ARRAY);
    }

    /** Reduces the first elements of a {@code long[]} or {@code double[]} in place. */
    public void reduceArray(Operator op, ElementType t, Object longOrDoubleArray, int length) {
        claim(Call.REDUCE_ARRAY).op(op).type(t).buffers(0, 0, length);
        run(Form.ARRAY, 0, 0, longOrDoubleArray);
    }

    /** All members' values, by rank. */
    public long[] allgatherValue(Call call, long value) {
        long[] values = new long[size()];
        claim(call);
        run(Form.VALUES, value, 0, values);
        return values;
    }

    /**
     * Forms disjoint groups, on all members or on none.
     *
     * @param ranks the members of the group that this PE joins, in their new order; null if it joins none
     */
    public @Nullable Group split(Call call, int @Nullable [] ranks) {
        Fault refusal = null;
        long block = 0;
        try {
            block = ranks == null ? 0 : groups.reserve(ranks.length);
        } catch (Fault e) {
            refusal = e;
        }
        try {
            long[] blocks = allgatherValue(call, refusal == null ? block : NO_MEMORY);
            requireMemory(blocks, refusal);
            long id = Signature.mix(position.groupId() + ++splits);
            return ranks == null ? null : groups.form(id, seat, ranks, blocks);
        } catch (RuntimeException e) {
            if (block != 0) {
                groups.unreserve(block);
            }
            throw e;
        }
    }

    /** Collective: gives the group's memory back. */
    public void destroy() {
        claim(Call.DESTROY);
        run(Form.FAREWELL, 0, 0, NO_ARRAY);
        whereabouts.forget(position.groupId());
        routines.release();
        seat.release();
    }

    private void requireMemory(long[] blocks, @Nullable Fault refusal) {
        if (refusal != null) {
            throw refusal;
        }
        for (int pe = 0; pe < blocks.length; pe++) {
            if (blocks[pe] == NO_MEMORY) {
                throw new Fault(
                        Fault.Kind.HEAP_EXHAUSTED,
                        "cannot make a team, since " + seat.member().name(seat.worldPe(pe)) + " is out of team"
                                + " memory.\nDestroy teams that are done, or raise memheap_pool_size.");
            }
        }
    }

    /** Takes the group for this thread, until the end of the {@link #run} that must follow. */
    private Signature claim(Call call) {
        if (!BUSY.compareAndSet(this, false, true)) {
            throw new IllegalStateException(
                    "another thread of PE " + seat.member().rank() + " is in a collective on " + Wording.team(seat)
                            + ": a team does one at a time, so give each thread a team of its own");
        }
        return signature.of(call);
    }

    private void move(Signature call, ElementType t, long dest, long source, long count) {
        // With no elements, it does not matter which buffers they are not in.
        call.type(t).buffers(count == 0 ? 0 : dest, count == 0 ? 0 : source, count);
        run(Form.BUFFERS, 0, 0, NO_ARRAY);
    }

    /** Does the claimed call. What the other arguments mean depends on the form. */
    private long run(Form form, long value, long capacity, Object array) {
        try {
            if (destroyed) {
                throw new IllegalStateException("this team has been destroyed");
            }
            watch.enter();
            position.enter();
            return attempt(form, value, capacity, array);
        } finally {
            watch.leave();
            BUSY.setRelease(this, false);
        }
    }

    private long attempt(Form form, long value, long capacity, Object array) {
        while (true) {
            try {
                wire.begin(position.tag(signature), position.round());
                long result = form == Form.SYNC ? 0 : perform(form, value, capacity, array);
                wire.agree();
                position.succeed();
                destroyed = form == Form.FAREWELL;
                return result;
            } catch (Watch.Restart e) {
                wire.abandon();
            } catch (RuntimeException | Error e) {
                if (watch.survives(e)) {
                    wire.abandon();
                }
                throw e;
            }
        }
    }

    private long perform(Form form, long value, long capacity, Object array) {
        switch (form) {
            case VALUE -> {
                return routines.onValue(signature, value);
            }
            case COLLECT -> {
                return routines.collect(signature, value, capacity);
            }
            case BUFFERS -> routines.move(signature);
            case ARRAY -> routines.reduceArray(signature, array);
            case VALUES -> routines.allgatherValue(value, (long[]) array);
            case FAREWELL -> routines.farewell();
            case SYNC -> {}
        }
        return 0;
    }
}
