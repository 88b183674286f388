package org.jshmem.collectives;

import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.collectives.requests.AllgatherWordRequest;
import org.jshmem.collectives.requests.ArrayReduceRequest;
import org.jshmem.collectives.requests.BufferRequest;
import org.jshmem.collectives.requests.CollectRequest;
import org.jshmem.collectives.requests.CollectiveRequest;
import org.jshmem.collectives.requests.DestroyRequest;
import org.jshmem.collectives.requests.GroupResources;
import org.jshmem.collectives.requests.SyncRequest;
import org.jshmem.collectives.requests.WordRequest;
import org.jshmem.collectives.rules.Decisions;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.collectives.wire.Wire;
import org.jshmem.mca.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A team below the API. Offsets are bytes in the symmetric heap, counts and strides are elements, and ranks are the
 * group's. The caller has checked bounds, roots, overlap, and that the operator fits the type.
 *
 * <p>Every collective synchronises, and succeeds on all members or on none. After a mismatch or an interrupt nothing
 * has changed, and the group is ready for its next call. Any thread may call, but one at a time. No {@link Fault}
 * leaves it untranslated.
 */
public final class Group {
    /** The root of a call that has none. */
    public static final int NO_ROOT = -1;

    private static final long NO_MEMORY = -1;

    private final Groups groups;
    private final Seat seat;
    private final Signature signature = new Signature();
    private final Position position;
    private final Watch watch;
    private final GroupResources resources;
    private final Wire wire;
    private final SyncRequest sync;
    private final BufferRequest buffers;
    private final WordRequest word;
    private final CollectRequest collect;
    private final ArrayReduceRequest arrayReduce;

    /** The id of the thread that is in a call, or 0. Its changes order all access to the fields below. */
    private final AtomicLong caller = new AtomicLong();

    /** How many calls are open: more than one while a step of a compound call runs. */
    private int depth;

    /** Whether a step of the open call has succeeded, so that all members are known to be in it. */
    private boolean allEntered;

    private boolean destroyed;
    private long splits;
    private CallListener listener = (_, _, _) -> null;

    Group(Groups groups, Seat seat, long id, Decisions decisions) {
        this.groups = groups;
        this.seat = seat;
        this.position = new Position(seat, id);
        this.watch = new Watch(seat, position, signature, groups.whereabouts());
        this.resources = new GroupResources(seat, watch, decisions);
        this.wire = resources.wire();
        this.sync = new SyncRequest(resources);
        this.buffers = new BufferRequest(resources);
        this.word = new WordRequest(resources);
        this.collect = new CollectRequest(resources);
        this.arrayReduce = new ArrayReduceRequest(resources);
        groups.whereabouts().register(id, watch);
    }

    /** Call it before the group is shared with other threads. */
    public void setListener(CallListener listener) {
        this.listener = listener;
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

    /**
     * Makes this thread's collectives, until the scope closes, the steps of one call of the program's. The listener
     * hears only of that call. An interrupt can end only its first step, since a PE that left later would strand the
     * others; it stays set.
     */
    public CallScope compound(Call call, long bytes, int root) {
        CallScope steps = compound();
        CallScope heard = listener.begin(call, bytes, root);
        return () -> {
            try (steps;
                    heard) {
                // They close in the reverse order.
            }
        };
    }

    /** The same for a call that moves none of the program's data. */
    public CallScope compound(Call call) {
        return compound(call, 0, NO_ROOT);
    }

    /** The same for a call whose steps are compound calls themselves, of each of which the listener hears. */
    public CallScope compound() {
        claim();
        return this::release;
    }

    /** A barrier, with no quiet. */
    public void sync(Call call) {
        claim();
        try {
            signature.of(call);
            run(sync, 0, NO_ROOT);
        } finally {
            release();
        }
    }

    /** A sync that checks that a, b and c are the same on all members, and returns the largest vote. */
    public long agree(Call call, long a, long b, long c, long vote) {
        claim();
        try {
            signature.of(call).type(ElementType.LONG).op(Operator.MAX).arguments(a, b, c);
            run(word.with(vote), 0, NO_ROOT);
            return word.result();
        } finally {
            release();
        }
    }

    /** A broadcast, gather, scatter, fcollect or alltoall. */
    public void move(Call call, ElementType t, long dest, long source, long count, int root) {
        onBuffers(call, Operator.SUM, t, dest, 1, source, 1, count, root);
    }

    public void alltoalls(ElementType t, long dest, long destStride, long source, long sourceStride, long count) {
        onBuffers(Call.ALLTOALLS, Operator.SUM, t, dest, destStride, source, sourceStride, count, NO_ROOT);
    }

    /** A reduction or scan of any kind. In an exscan, rank 0 gets the operator's identity. */
    public void reduce(Call call, Operator op, ElementType t, long dest, long source, long count, int root) {
        onBuffers(call, op, t, dest, 1, source, 1, count, root);
    }

    /**
     * Returns the total of the counts.
     *
     * @throws IllegalArgumentException on all members, before any data moves, if that exceeds a dest's capacity or the
     *     filled part of dest overlaps a member's source
     */
    public long collect(ElementType t, long dest, long destCapacity, long source, long count) {
        claim();
        try {
            signature.of(Call.COLLECT).type(t).buffers(dest, source, 0);
            run(collect.with(count, destCapacity), count * t.bytes(), NO_ROOT);
            return collect.result();
        } finally {
            release();
        }
    }

    /** Reduces a long, or the raw bits of a double. */
    public long reduceValue(Operator op, ElementType t, long bits) {
        return onWord(Call.REDUCE_VALUE, op, t, bits, NO_ROOT);
    }

    public long exscanValue(Operator op, long value) {
        return onWord(Call.EXSCAN_VALUE, op, ElementType.LONG, value, NO_ROOT);
    }

    public long broadcastValue(ElementType t, long bits, int root) {
        return onWord(Call.BROADCAST_VALUE, Operator.SUM, t, bits, root);
    }

    /** Reduces the first elements of a {@code long[]} or {@code double[]} in place. */
    public void reduceArray(Operator op, ElementType t, Object longOrDoubleArray, int length) {
        claim();
        try {
            signature.of(Call.REDUCE_ARRAY).op(op).type(t).buffers(0, 0, length);
            run(arrayReduce.with(longOrDoubleArray), (long) length * Long.BYTES, NO_ROOT);
        } finally {
            arrayReduce.with(null);
            release();
        }
    }

    /** All members' values, by rank. */
    public long[] allgatherValue(Call call, long value) {
        try (CallScope _ = compound()) {
            AllgatherWordRequest request = new AllgatherWordRequest(resources, value);
            signature.of(call);
            run(request, 0, NO_ROOT);
            return request.result();
        }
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
            throw translate(e);
        }
    }

    /** Collective: gives the group's memory back. */
    public void destroy() {
        try (CallScope _ = compound(Call.DESTROY)) {
            signature.of(Call.DESTROY);
            run(new DestroyRequest(resources), 0, NO_ROOT);
            destroyed = true;
        }
        groups.whereabouts().forget(position.groupId());
        resources.release();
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

    private void onBuffers(
            Call call,
            Operator op,
            ElementType t,
            long dest,
            long destStride,
            long source,
            long sourceStride,
            long count,
            int root) {
        claim();
        try {
            signature.of(call).op(op).type(t).root(Math.max(root, 0)).strides(destStride, sourceStride);
            // With no elements, it does not matter which buffers they are not in.
            signature.buffers(count == 0 ? 0 : dest, count == 0 ? 0 : source, count);
            run(buffers, count * t.bytes(), root);
        } finally {
            release();
        }
    }

    private long onWord(Call call, Operator op, ElementType t, long bits, int root) {
        claim();
        try {
            signature.of(call).op(op).type(t).root(Math.max(root, 0));
            run(word.with(bits), Long.BYTES, root);
            return word.result();
        } finally {
            release();
        }
    }

    private void claim() {
        long self = Thread.currentThread().threadId();
        long holder = caller.compareAndExchange(0, self);
        if (holder != 0 && holder != self) {
            throw new IllegalStateException(
                    "another thread of PE " + seat.member().rank() + " is in a collective on " + Wording.team(seat)
                            + ": a team does one at a time, so give each thread a team of its own");
        }
        depth++;
    }

    private void release() {
        if (--depth == 0) {
            allEntered = false;
            caller.setRelease(0);
        }
    }

    /** Does the call that the signature describes. The last two arguments are for the listener. */
    private void run(CollectiveRequest request, long bytes, int root) {
        if (destroyed) {
            throw new IllegalStateException("this team has been destroyed");
        }
        try (CallScope _ = depth == 1 ? listener.begin(signature.call(), bytes, root) : null) {
            watch.enter(!allEntered);
            position.enter();
            while (!attempt(request)) {
                wire.abandon();
            }
            allEntered = true;
        } catch (Fault fault) {
            throw translate(fault);
        } finally {
            watch.leave();
        }
    }

    /** Returns false if an interrupted member has withdrawn, so that the call must start again. */
    private boolean attempt(CollectiveRequest request) {
        try {
            wire.begin(position.tag(signature), position.round());
            request.run(signature);
            wire.agree();
            position.succeed();
            return true;
        } catch (Watch.Restart _) {
            return false;
        } catch (RuntimeException | Error e) {
            if (watch.survives(e)) {
                wire.abandon();
            }
            throw e;
        }
    }

    private RuntimeException translate(RuntimeException e) {
        return e instanceof Fault fault ? seat.member().waiting().translate(fault) : e;
    }
}
