package org.jshmem.collectives.requests;

import java.util.Objects;
import org.jshmem.collectives.Signature;
import org.jshmem.collectives.rules.Collective;
import org.jshmem.collectives.wire.Scratch;
import org.jshmem.spml.Locals;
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
    public void run(Signature s) {
        Object array = Objects.requireNonNull(this.array);
        long bytes = s.count() * WORD;
        reduction.select(s.type(), s.op());
        for (long done = 0; done < bytes; done += Scratch.LIMIT) {
            long length = Math.min(Scratch.LIMIT, bytes - done);
            long staged = scratch.staging(length);
            Locals.read(array, done, heap, staged, length);
            arguments.set(staged, staged, length, 0, false);
            runAlgorithm(Collective.ALLREDUCE, length);
            Locals.write(heap, staged, array, done, length);
        }
    }
}
