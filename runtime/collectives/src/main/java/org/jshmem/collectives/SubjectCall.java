package org.jshmem.collectives;

import java.util.function.BinaryOperator;
import org.jshmem.collectives.requests.AlltoallBytesRequest;
import org.jshmem.collectives.requests.BroadcastBytesRequest;
import org.jshmem.collectives.requests.CombineBytesRequest;
import org.jshmem.collectives.requests.WordRequest;

/**
 * The steps that a call on values, or on a mailbox, is made of. Each is collective, checks that all members have the
 * same call, subject and root, and belongs inside a {@linkplain CollectiveGroup#compound compound} call. Byte arrays
 * may have any length, and are not changed.
 */
public final class SubjectCall {
    private final CollectiveGroup group;
    private final CollectiveCall call;
    private final CallSubject subject;
    private final int root;
    private final WordRequest word;

    /** A call that has no root gives 0. */
    public SubjectCall(CollectiveGroup group, CollectiveCall call, CallSubject subject, int root) {
        this.group = group;
        this.call = call;
        this.subject = subject;
        this.root = root;
        this.word = new WordRequest(group.resources());
    }

    public CollectiveCall call() {
        return call;
    }

    CollectiveGroup group() {
        return group;
    }

    /** Reduces a long, in a logarithmic number of steps. */
    public long reduce(ReduceOperator op, long value) {
        group.step(call, subject, root, op, word.with(value));
        return word.result();
    }

    /** The root's bytes, on every member. */
    public byte[] broadcast(byte[] bytes) {
        BroadcastBytesRequest request = new BroadcastBytesRequest(group.resources(), bytes);
        group.step(call, subject, root, ReduceOperator.SUM, request);
        return request.result();
    }

    /**
     * On the root, all members' bytes combined in the order of their ranks, counted round from the root.
     *
     * @param operator is associative, and does not throw
     */
    public byte[] combine(byte[] bytes, BinaryOperator<byte[]> operator) {
        CombineBytesRequest request = new CombineBytesRequest(group.resources(), bytes, operator);
        group.step(call, subject, root, ReduceOperator.SUM, request);
        return request.result();
    }

    /** Replaces the block for each member by the block from that member. */
    public void alltoall(byte[][] blocks) {
        group.step(call, subject, root, ReduceOperator.SUM, new AlltoallBytesRequest(group.resources(), blocks));
    }
}
