package org.jshmem.collectives.requests;

import java.util.Objects;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.CollectiveKind;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/** Reduces a Java array of 8-byte elements in place, a piece at a time through scratch space. */
public final class ArrayReduceRequest extends CollectiveRequest {
    private @Nullable Object array;

    public ArrayReduceRequest(GroupResources resources) {
        super(resources);
    }

    /** Takes a {@code long[]} or {@code double[]}, or null to let go of it after the call. */
    public ArrayReduceRequest with(@Nullable Object array) {
        this.array = array;
        return this;
    }

    @Override
    public void run(CallSignature s) {
        Object array = Objects.requireNonNull(this.array);
        long bytes = s.count() * WORD;
        reduction.select(s.type(), s.op());
        for (long done = 0; done < bytes; done += ScratchSpace.LIMIT) {
            long length = Math.min(ScratchSpace.LIMIT, bytes - done);
            long staged = scratch.staging(length);
            LocalBuffers.read(array, done, heap, staged, length);
            arguments.set(staged, staged, length, 0, false);
            runAlgorithm(CollectiveKind.ALLREDUCE, length);
            LocalBuffers.write(heap, staged, array, done, length);
        }
    }
}
