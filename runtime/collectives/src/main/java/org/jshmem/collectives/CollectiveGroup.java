package org.jshmem.collectives;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.collectives.diagnosis.CallDescriptions;
import org.jshmem.collectives.diagnosis.CallSequence;
import org.jshmem.collectives.diagnosis.MismatchDetector;
import org.jshmem.collectives.diagnosis.NeighbourWait;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.GroupMessenger;
import org.jshmem.collectives.requests.AllgatherWordRequest;
import org.jshmem.collectives.requests.AlltoallvRequest;
import org.jshmem.collectives.requests.ArrayReduceRequest;
import org.jshmem.collectives.requests.BufferRequest;
import org.jshmem.collectives.requests.CollectRequest;
import org.jshmem.collectives.requests.CollectiveRequest;
import org.jshmem.collectives.requests.DestroyRequest;
import org.jshmem.collectives.requests.GroupResources;
import org.jshmem.collectives.requests.SyncRequest;
import org.jshmem.collectives.requests.WordRequest;
import org.jshmem.collectives.rules.AlgorithmChooser;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.HeapRegion;
import org.jspecify.annotations.Nullable;

/**
 * A team below the API. Offsets are bytes in the symmetric heap, counts and strides are elements, and ranks are the
 * group's. The caller has checked bounds, roots, overlap, and that the operator fits the type.
 *
 * <p>Every collective synchronises, and succeeds on all members or on none. After a mismatch or an interrupt nothing
 * has changed, and the group is ready for its next call. Any thread may call, but one at a time. No {@link Fault}
 * leaves it untranslated.
 *
 * <p>A blocking call first waits for the group's {@linkplain AsyncCalls asynchronous} ones, which run one after another.
 * So only one thread at a time uses the signature, the sequence and the messenger.
 */
public final class CollectiveGroup {
    /** The root of a call that has none. */
    public static final int NO_ROOT = -1;

    private static final long NO_MEMORY = -1;

    private final GroupFactory factory;
    private final GroupMember member;
    private final CallSignature signature = new CallSignature();
    private final CallSequence sequence;
    private final MismatchDetector detector;
    private final GroupResources resources;
    private final GroupMessenger messenger;
    private final SyncRequest sync;
    private final BufferRequest buffers;
    private final WordRequest word;
    private final CollectRequest collect;
    private final ArrayReduceRequest arrayReduce;
    private final AsyncCalls async;
    private final NeighbourMessenger neighbours;

    /** The id of the thread that is in a call, or 0. Its changes order all access to the fields below. */
    private final AtomicLong caller = new AtomicLong();

    /** How many calls are open: more than one while a step of a compound call runs. */
    private int depth;

    /** Whether a step of the open call has succeeded, so that all members are known to be in it. */
    private boolean allEntered;

    /** The named calls that are open, the innermost first. */
    private final ArrayDeque<NamedCall> namedCalls = new ArrayDeque<>();

    /** What the listener gave for the outermost of them. */
    private @Nullable CallScope heardNamedCall;

    /** What the listener gave for the open call of neighbours. */
    private @Nullable CallScope heardNeighbourCall;

    /** Whether the listener has heard of an open compound call, which then stands for its steps. */
    private boolean heardCompoundCall;

    /** The latest asynchronous call, until a blocking one has waited for it. */
    private @Nullable AsyncFuture<?> lastQueued;

    private boolean destroyed;
    private long splits;
    private CallListener listener = (_, _, _) -> null;

    CollectiveGroup(GroupFactory factory, GroupMember member, long id, AlgorithmChooser chooser) {
        this.factory = factory;
        this.member = member;
        this.sequence = new CallSequence(member, id);
        this.detector = new MismatchDetector(member, sequence, signature, factory.crossTeamWaits());
        this.resources = new GroupResources(member, detector, chooser);
        this.messenger = resources.messenger();
        this.sync = new SyncRequest(resources);
        this.buffers = new BufferRequest(resources);
        this.word = new WordRequest(resources);
        this.collect = new CollectRequest(resources);
        this.arrayReduce = new ArrayReduceRequest(resources);
        this.async = new AsyncCalls(this, resources);
        this.neighbours = new NeighbourMessenger(
                member,
                new NeighbourWait(member, sequence, detector, factory.crossTeamWaits(), this::isAsyncCallPending),
                id);
        factory.crossTeamWaits().register(id, detector);
    }

    /** Call it before the group is shared with other threads. */
    public void setListener(CallListener listener) {
        this.listener = listener;
    }

    public int rank() {
        return member.rank();
    }

    public int size() {
        return member.size();
    }

    /** The members' world ranks, in a new array. */
    public int[] worldPes() {
        return member.worldPes();
    }

    /** Each member's host, numbered from 0. The PEs of a host map each other's heaps. */
    public int[] hosts() {
        return IntStream.range(0, size()).map(member.hostLayout()::hostOf).toArray();
    }

    /**
     * Makes this thread's collectives, until the scope closes, the steps of one call of the program's. The listener
     * hears only of that call. An interrupt can end only its first step, since a PE that left later would strand the
     * others; it stays set.
     */
    public CallScope compound(CollectiveCall call, long bytes, int root) {
        CallScope steps = compound();
        CallScope heard;
        try {
            heard = tellListener(call, bytes, root);
        } catch (RuntimeException | Error e) {
            steps.close();
            throw e;
        }
        boolean heardOuterCall = heardCompoundCall;
        heardCompoundCall = true;
        return () -> {
            heardCompoundCall = heardOuterCall;
            try (steps;
                    heard) {
                // They close in the reverse order.
            }
        };
    }

    /** The same for a call that moves none of the program's data. */
    public CallScope compound(CollectiveCall call) {
        return compound(call, 0, NO_ROOT);
    }

    /** The same for a call whose steps are compound calls themselves, of each of which the listener hears. */
    public CallScope compound() {
        claim();
        return this::release;
    }

    /** Begins a compound call that {@link #closeNamed} ends. Its steps carry its identity and its description. */
    public void openNamed(NamedCall call) {
        claim();
        if (namedCalls.isEmpty()) {
            try {
                heardNamedCall = listener.beginNamed(call.name());
            } catch (RuntimeException | Error e) {
                release();
                throw e;
            }
        }
        namedCalls.push(call);
    }

    public void closeNamed() {
        namedCalls.pop();
        try (CallScope _ = namedCalls.isEmpty() ? heardNamedCall : null) {
            // It closes before another thread may take the group.
        } finally {
            release();
        }
    }

    /**
     * Sends a call's messages, and holds the group until {@link #closeNeighbourCall}. Asynchronous calls go on meanwhile.
     * Returns whether it takes up a call that was given up after it had sent them.
     */
    public boolean startNeighbourCall(NeighbourCall call) {
        claimOrder();
        try {
            if (detector.lastMismatch() != null) {
                syncAfterMismatch(call);
            }
            heardNeighbourCall = namedCalls.isEmpty() ? listener.beginNamed(call.name()) : null;
            boolean resumed = neighbours.start(call);
            if (!resumed) {
                listener.sentHalos(call);
            }
            return resumed;
        } catch (RuntimeException e) {
            closeNeighbourCall();
            throw translate(e);
        } catch (Error e) {
            closeNeighbourCall();
            throw e;
        }
    }

    /** Waits for the neighbours' messages, and unpacks them. */
    public void finishNeighbourCall(boolean interruptible) {
        try {
            if (!neighbours.haveArrived()) {
                try (CallScope _ = listener.beginHaloWait()) {
                    neighbours.await(interruptible && !allEntered);
                }
            }
            neighbours.receive();
        } catch (Fault fault) {
            throw translate(fault);
        }
    }

    public void closeNeighbourCall() {
        try (CallScope _ = heardNeighbourCall) {
            heardNeighbourCall = null;
            neighbours.leave();
        } finally {
            release();
        }
    }

    /** A mismatch leaves the members at different calls, so the first call of neighbours after it waits for all. */
    private void syncAfterMismatch(NeighbourCall call) {
        openNamed(NamedCall.of(call.name(), call.describe(), call.identity()));
        try {
            sync(CollectiveCall.SYNC);
        } finally {
            closeNamed();
        }
    }

    /** Whether all members are known to be in the open compound call. */
    public boolean haveAllEntered() {
        return allEntered;
    }

    public AsyncCalls async() {
        return async;
    }

    /** Whether a blocking call would now have to wait for an asynchronous one. It throws where such a call would. */
    public boolean hasPendingCall() {
        claimOrder();
        boolean pending = isAsyncCallPending();
        release();
        return pending;
    }

    /** A barrier, with no quiet. */
    public void sync(CollectiveCall call) {
        claim();
        try {
            signature.of(call);
            run(sync, 0, NO_ROOT);
        } finally {
            release();
        }
    }

    /** A sync that checks that a, b and c are the same on all members, and returns the largest vote. */
    public long agree(CollectiveCall call, long a, long b, long c, long vote) {
        claim();
        try {
            signature.of(call).type(ElementType.LONG).op(ReduceOperator.MAX).arguments(a, b, c);
            run(word.with(vote), 0, NO_ROOT);
            return word.result();
        } finally {
            release();
        }
    }

    /** A broadcast, gather, scatter, fcollect or alltoall. */
    public void move(CollectiveCall call, ElementType t, long dest, long source, long count, int root) {
        onBuffers(call, ReduceOperator.SUM, t, dest, 1, source, 1, count, root);
    }

    public void alltoalls(ElementType t, long dest, long destStride, long source, long sourceStride, long count) {
        onBuffers(
                CollectiveCall.ALLTOALLS,
                ReduceOperator.SUM,
                t,
                dest,
                destStride,
                source,
                sourceStride,
                count,
                NO_ROOT);
    }

    /** A reduction or scan of any kind. In an exscan, rank 0 gets the operator's identity. */
    public void reduce(
            CollectiveCall call, ReduceOperator op, ElementType t, long dest, long source, long count, int root) {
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
            signature.of(CollectiveCall.COLLECT).type(t).buffers(dest, source, 0);
            run(collect.with(count, destCapacity), count * t.bytes(), NO_ROOT);
            return collect.result();
        } finally {
            release();
        }
    }

    /**
     * Sends each member its count of elements, and returns the counts received.
     *
     * @throws IllegalArgumentException on all members, before any data moves, if what one receives exceeds its dest's
     *     capacity or overlaps its source
     */
    public long[] alltoallv(ElementType t, long dest, long destCapacity, long source, long[] counts) {
        claim();
        try {
            AlltoallvRequest request = new AlltoallvRequest(resources, counts, destCapacity);
            signature.of(CollectiveCall.ALLTOALLV).type(t).buffers(dest, source, 0);
            long toOthers = (LongStream.of(counts).sum() - counts[rank()]) * t.bytes();
            run(request, toOthers / Math.max(1, size() - 1), NO_ROOT);
            return request.result();
        } finally {
            release();
        }
    }

    /** Reduces a long, or the raw bits of a double. */
    public long reduceValue(ReduceOperator op, ElementType t, long bits) {
        return onWord(CollectiveCall.REDUCE_VALUE, op, t, bits, NO_ROOT);
    }

    public long exscanValue(ReduceOperator op, long value) {
        return onWord(CollectiveCall.EXSCAN_VALUE, op, ElementType.LONG, value, NO_ROOT);
    }

    public long broadcastValue(ElementType t, long bits, int root) {
        return onWord(CollectiveCall.BROADCAST_VALUE, ReduceOperator.SUM, t, bits, root);
    }

    /** Reduces the first elements of a {@code long[]} or {@code double[]} in place. */
    public void reduceArray(ReduceOperator op, ElementType t, Object longOrDoubleArray, int length) {
        reduceArray(CollectiveCall.REDUCE_ARRAY, op, t, longOrDoubleArray, length);
    }

    /** The same, as another call of the program's. */
    public void reduceArray(
            CollectiveCall call, ReduceOperator op, ElementType t, Object longOrDoubleArray, int length) {
        claim();
        try {
            signature.of(call).op(op).type(t).buffers(0, 0, length);
            run(arrayReduce.with(longOrDoubleArray), (long) length * Long.BYTES, NO_ROOT);
        } finally {
            arrayReduce.with(null);
            release();
        }
    }

    /** All members' values, by rank. */
    public long[] allgatherValue(CollectiveCall call, long value) {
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
    public @Nullable CollectiveGroup split(CollectiveCall call, int @Nullable [] ranks) {
        long bytes = ranks == null ? 0 : factory.blockBytes(ranks.length);
        long[] blocks = allocateBlocks(call, bytes, GroupBlockLayout.ALIGNMENT, "a team");
        long id = CallSignature.mix(sequence.groupId() + ++splits);
        try {
            return ranks == null ? null : factory.form(id, member, ranks, blocks);
        } catch (RuntimeException e) {
            pool().free(blocks[rank()]);
            throw translate(e);
        }
    }

    /**
     * Takes a block of team memory on all members or on none, and returns the offsets by rank.
     *
     * @param bytes 0 on a member that needs no block
     * @param purpose completes "cannot make"
     */
    public long[] allocateBlocks(CollectiveCall call, long bytes, long alignment, String purpose) {
        Fault refusal = null;
        long block = 0;
        try {
            block = bytes == 0 ? 0 : pool().allocate(bytes, alignment);
        } catch (Fault e) {
            refusal = e;
        }
        try {
            long[] blocks = allgatherValue(call, refusal == null ? block : NO_MEMORY);
            requireMemory(blocks, refusal, purpose);
            return blocks;
        } catch (RuntimeException e) {
            if (block != 0) {
                pool().free(block);
            }
            throw translate(e);
        }
    }

    /** Collective: gives the group's memory back. */
    public void destroy() {
        try (CallScope _ = compound()) {
            signature.of(CollectiveCall.DESTROY);
            run(new DestroyRequest(resources), 0, NO_ROOT);
            destroyed = true;
        }
        factory.crossTeamWaits().forget(sequence.groupId());
        resources.release();
        neighbours.release();
        member.release();
    }

    private HeapRegion pool() {
        return member.environment().heap().pool();
    }

    private void requireMemory(long[] blocks, @Nullable Fault refusal, String purpose) {
        if (refusal != null) {
            throw refusal;
        }
        for (int pe = 0; pe < blocks.length; pe++) {
            if (blocks[pe] == NO_MEMORY) {
                throw new Fault(
                        Fault.FaultKind.HEAP_EXHAUSTED,
                        "cannot make " + purpose + ", since "
                                + member.environment().name(member.worldPe(pe)) + " is out of team"
                                + " memory.\nDestroy teams and free mailboxes that are done, or raise memheap_pool_size.");
            }
        }
    }

    private void onBuffers(
            CollectiveCall call,
            ReduceOperator op,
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
            signature.usedBuffers(dest, source, count);
            run(buffers, count * t.bytes(), root);
        } finally {
            release();
        }
    }

    private long onWord(CollectiveCall call, ReduceOperator op, ElementType t, long bits, int root) {
        claim();
        try {
            signature.of(call).op(op).type(t).root(Math.max(root, 0));
            run(word.with(bits), Long.BYTES, root);
            return word.result();
        } finally {
            release();
        }
    }

    /** Keeps an interrupt from ending even the first step of the open compound call. */
    public void ignoreInterrupts() {
        allEntered = true;
    }

    /** Lets an interrupt end the next step of a compound call, which a PE may leave and take up again. */
    public void allowInterrupt() {
        allEntered = false;
    }

    /**
     * For code that runs inside a wait of this thread's step: makes the step throw, as after an interrupt, unless all
     * members have entered it. It does nothing outside a step.
     */
    public void withdrawFromStep() {
        detector.requestWithdrawal();
    }

    GroupResources resources() {
        return resources;
    }

    /** One step of a {@link SubjectCall}. */
    void step(CollectiveCall call, CallSubject subject, int root, ReduceOperator op, CollectiveRequest request) {
        claim();
        try {
            signature.of(call).type(ElementType.LONG).op(op).root(root).subject(subject);
            run(request, 0, NO_ROOT);
        } finally {
            release();
        }
    }

    /** Gives an asynchronous call its place in the group's order. Its body calls {@link #runQueued}. */
    <T extends @Nullable Object> AsyncFuture<T> enqueue(CallSignature call, Supplier<T> body) {
        claimOrder();
        try {
            AsyncFuture<T> future =
                    factory.asyncThreads().start(body, () -> CallDescriptions.callOnTeam(call, member), lastQueued);
            lastQueued = future;
            return future;
        } finally {
            release();
        }
    }

    /** Does an asynchronous call whose turn has come. The last two arguments are for the listener. */
    void runQueued(CallSignature call, CollectiveRequest request, long bytes, int root) {
        signature.copy(call);
        try (CallScope _ = listener.begin(call.calledAs(), bytes, root)) {
            perform(request, false);
        }
    }

    private boolean isAsyncCallPending() {
        return lastQueued != null && !lastQueued.hasEnded();
    }

    private void claim() {
        claimOrder();
        if (lastQueued != null) {
            awaitQueued(lastQueued);
        }
    }

    private void awaitQueued(AsyncFuture<?> last) {
        try {
            last.awaitEnd();
            lastQueued = null;
        } catch (RuntimeException | Error e) {
            release();
            throw e;
        }
    }

    /** Makes this thread the one that says which call comes next. */
    private void claimOrder() {
        member.environment().waiter().checkCollectiveAllowed();
        long self = Thread.currentThread().threadId();
        long holder = caller.compareAndExchange(0, self);
        if (holder != 0 && holder != self) {
            throw new IllegalStateException("another thread of PE "
                    + member.environment().rank() + " is in a collective on " + CallDescriptions.team(member)
                    + ": a team does one at a time, so give each thread a team of its own");
        }
        if (holder != 0 && detector.isInCall()) {
            throw new IllegalStateException("a reduction's operator may not make a collective call");
        }
        if (holder != 0 && neighbours.isRunning()) {
            throw new IllegalStateException("no collective call may be made while a PE's halos are being exchanged");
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
        NamedCall enclosing = namedCalls.peek();
        if (enclosing != null) {
            signature.within(enclosing);
        }
        boolean heard = enclosing == null ? depth > 1 : heardCompoundCall;
        try (CallScope _ = heard ? listener.beginInnerStep() : tellListener(signature.call(), bytes, root)) {
            boolean afterMismatch = detector.lastMismatch() != null;
            if (afterMismatch) {
                neighbours.forgetCalls();
            }
            signature.after(neighbours.history());
            perform(request, !allEntered);
            allEntered = true;
            neighbours.collectiveSucceeded();
            if (afterMismatch) {
                detector.forgetMismatch();
                neighbours.restart();
            }
        }
    }

    private @Nullable CallScope tellListener(CollectiveCall call, long bytes, int root) {
        return namedCalls.isEmpty() ? listener.begin(call, bytes, root) : listener.beginStep(call, bytes, root);
    }

    private void perform(CollectiveRequest request, boolean interruptible) {
        try {
            detector.enter(interruptible);
            sequence.enter();
            while (!tryRun(request)) {
                messenger.abandon();
            }
        } catch (Fault fault) {
            throw translate(fault);
        } finally {
            detector.leave();
        }
    }

    /** Returns false if an interrupted member has withdrawn, so that the call must start again. */
    private boolean tryRun(CollectiveRequest request) {
        try {
            messenger.begin(sequence.tag(signature), sequence.round());
            request.run(signature);
            messenger.confirmSameCall();
            sequence.succeed();
            return true;
        } catch (MismatchDetector.CallRestart _) {
            return false;
        } catch (RuntimeException | Error e) {
            if (detector.tryCarryOnAfter(e)) {
                messenger.abandon();
            }
            throw e;
        }
    }

    private RuntimeException translate(RuntimeException e) {
        return e instanceof Fault fault ? member.environment().waiter().translate(fault) : e;
    }
}
