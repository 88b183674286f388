package org.jshmem.collectives;

import static org.jshmem.collectives.CollectiveGroup.NO_ROOT;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jshmem.collectives.requests.BufferRequest;
import org.jshmem.collectives.requests.GroupResources;
import org.jshmem.collectives.requests.SyncRequest;
import org.jshmem.collectives.requests.WordRequest;
import org.jspecify.annotations.Nullable;

/**
 * A group's asynchronous calls. Each is the blocking form, made on one of the PE's {@link AsyncThreads} once the group's
 * earlier calls have ended. The arguments are as in {@link CollectiveGroup}.
 */
public final class AsyncCalls {
    private final CollectiveGroup group;
    private final SyncRequest sync;
    private final BufferRequest buffers;
    private final WordRequest word;

    AsyncCalls(CollectiveGroup group, GroupResources resources) {
        this.group = group;
        this.sync = new SyncRequest(resources);
        this.buffers = new BufferRequest(resources);
        this.word = new WordRequest(resources);
    }

    /** The quiet may wait for other PEs, so it is part of the call. */
    public CompletableFuture<@Nullable Void> barrier(Runnable quiet) {
        CallSignature call = new CallSignature().of(CollectiveCall.BARRIER_ASYNC);
        return group.<@Nullable Void>enqueue(call, () -> {
            quiet.run();
            group.runQueued(call, sync, 0, NO_ROOT);
            return null;
        });
    }

    /** A broadcast, fcollect or alltoall. */
    public CompletableFuture<@Nullable Void> move(
            CollectiveCall call, ElementType t, long dest, long source, long count, int root) {
        return onBuffers(new CallSignature().of(call).type(t), dest, source, count, root);
    }

    public CompletableFuture<@Nullable Void> reduce(
            ReduceOperator op, ElementType t, long dest, long source, long count) {
        return onBuffers(
                new CallSignature().of(CollectiveCall.REDUCE_ASYNC).op(op).type(t), dest, source, count, NO_ROOT);
    }

    public <T> CompletableFuture<T> reduceValue(ReduceOperator op, ElementType t, long bits, LongFunction<T> fromBits) {
        CallSignature call =
                new CallSignature().of(CollectiveCall.REDUCE_VALUE_ASYNC).op(op).type(t);
        return group.enqueue(call, () -> {
            group.runQueued(call, word.with(bits), Long.BYTES, NO_ROOT);
            return fromBits.apply(word.result());
        });
    }

    private CompletableFuture<@Nullable Void> onBuffers(
            CallSignature call, long dest, long source, long count, int root) {
        call.root(Math.max(root, 0)).usedBuffers(dest, source, count);
        return group.<@Nullable Void>enqueue(call, () -> {
            group.runQueued(call, buffers, count * call.type().bytes(), root);
            return null;
        });
    }
}
