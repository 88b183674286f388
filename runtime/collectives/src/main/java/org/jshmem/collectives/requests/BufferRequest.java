package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.CollectiveKind;

/** A call on symmetric buffers, all of whose arguments are in its signature. */
public final class BufferRequest extends CollectiveRequest {
    public BufferRequest(GroupResources resources) {
        super(resources);
    }

    @Override
    public void run(CallSignature s) {
        long bytes = s.count() * s.type().bytes();
        reduction.select(s.type(), s.op());
        arguments.set(s.dest(), s.source(), bytes, s.root(), s.call() == CollectiveCall.EXSCAN);
        switch (s.call()) {
            case REDUCE -> runAlgorithm(CollectiveKind.ALLREDUCE, bytes);
            case BROADCAST -> runAlgorithm(CollectiveKind.BCAST, bytes);
            case GATHER -> runAlgorithm(CollectiveKind.GATHER, bytes);
            case SCATTER -> runAlgorithm(CollectiveKind.SCATTER, bytes);
            case ALLTOALL -> runAlgorithm(CollectiveKind.ALLTOALL, bytes);
            case ALLTOALLS -> alltoalls(s);
            case REDUCE_TO -> runAlgorithm(CollectiveKind.REDUCE, bytes);
            case REDUCE_SCATTER -> runAlgorithm(CollectiveKind.REDUCE_SCATTER, bytes);
            case INSCAN, EXSCAN -> runAlgorithm(CollectiveKind.SCAN, bytes);
            case FCOLLECT -> {
                arguments.blocks().even(bytes);
                runAlgorithm(CollectiveKind.ALLGATHER, bytes);
            }
            default -> throw new IllegalArgumentException(s.call() + " has no buffers");
        }
    }

    /** Packs some elements of each block, exchanges them as a plain all-to-all, and unpacks them. */
    private void alltoalls(CallSignature s) {
        int width = s.type().bytes();
        if (s.destStride() == 1 && s.sourceStride() == 1) {
            runAlgorithm(CollectiveKind.ALLTOALL, s.count() * width);
            return;
        }
        long step = ScratchSpace.share(2 * size) / width;
        for (long done = 0; done < s.count(); done += step) {
            long count = Math.min(step, s.count() - done);
            long block = count * width;
            long packed = scratch.staging(2L * size * block);
            long arrived = packed + size * block;
            for (int pe = 0; pe < size; pe++) {
                long from = s.source() + (pe * s.count() + done) * s.sourceStride() * width;
                copyStrided(packed + pe * block, 1, from, s.sourceStride(), count, width);
            }
            arguments.set(arrived, packed, block, 0, false);
            runAlgorithm(CollectiveKind.ALLTOALL, block);
            for (int pe = 0; pe < size; pe++) {
                long to = s.dest() + (pe * s.count() + done) * s.destStride() * width;
                copyStrided(to, s.destStride(), arrived + pe * block, 1, count, width);
            }
        }
    }

    private void copyStrided(long to, long toStride, long from, long fromStride, long count, int width) {
        for (long i = 0; i < count; i++) {
            long source = from + i * fromStride * width;
            long dest = to + i * toStride * width;
            switch (width) {
                case 8 -> heap.set(JAVA_LONG, dest, heap.get(JAVA_LONG, source));
                case 4 -> heap.set(JAVA_INT, dest, heap.get(JAVA_INT, source));
                case 2 -> heap.set(JAVA_SHORT, dest, heap.get(JAVA_SHORT, source));
                default -> heap.set(JAVA_BYTE, dest, heap.get(JAVA_BYTE, source));
            }
        }
    }
}
