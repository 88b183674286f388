package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.CollectiveKind;

/** Broadcasts the length of the root's array, and then the array. */
public final class BroadcastBytesRequest extends BytesRequest {
    private byte[] bytes;

    public BroadcastBytesRequest(GroupResources resources, byte[] bytes) {
        super(resources);
        this.bytes = bytes;
    }

    public byte[] result() {
        return bytes;
    }

    @Override
    public void run(CallSignature s) {
        reduction.select(ElementType.BYTE, ReduceOperator.SUM);
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.length);
        broadcast(length.array(), s.root());
        if (views.all().rank() != s.root()) {
            bytes = new byte[length.getInt(0)];
        }
        broadcast(bytes, s.root());
    }

    private void broadcast(byte[] array, int root) {
        boolean isRoot = views.all().rank() == root;
        for (int done = 0; done < array.length; done += (int) ScratchSpace.LIMIT) {
            int length = (int) Math.min(ScratchSpace.LIMIT, array.length - done);
            long staged = scratch.staging(length);
            if (isRoot) {
                MemorySegment.copy(array, done, heap, JAVA_BYTE, staged, length);
            }
            arguments.set(staged, staged, length, root, false);
            runAlgorithm(CollectiveKind.BCAST, length);
            if (!isRoot) {
                MemorySegment.copy(heap, JAVA_BYTE, staged, array, done, length);
            }
        }
    }
}
