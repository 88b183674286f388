package org.jshmem.collectives.requests;

import java.nio.ByteBuffer;
import java.util.function.BinaryOperator;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.messaging.RankGroup;

/** Combines arrays up a binomial tree, whose subtrees are runs of neighbours, so the operator need not commute. */
public final class CombineBytesRequest extends BytesRequest {
    private final BinaryOperator<byte[]> operator;
    private byte[] bytes;

    public CombineBytesRequest(GroupResources resources, byte[] bytes, BinaryOperator<byte[]> operator) {
        super(resources);
        this.bytes = bytes;
        this.operator = operator;
    }

    public byte[] result() {
        return bytes;
    }

    @Override
    public void run(CallSignature s) {
        RankGroup pes = views.all();
        // From here on the request is never run again, so the operator sees each array once.
        pes.confirmSameCall();
        int node = pes.after(-s.root());
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        for (int distance = 1; distance < size; distance *= 2) {
            if ((node & distance) != 0) {
                int parent = pes.after(-distance);
                transfer(parent, length.putInt(0, bytes.length).array(), parent, NO_BYTES);
                transfer(parent, bytes, parent, NO_BYTES);
                return;
            }
            if (node + distance < size) {
                int child = pes.after(distance);
                transfer(child, NO_BYTES, child, length.array());
                byte[] later = new byte[length.getInt(0)];
                transfer(child, NO_BYTES, child, later);
                bytes = operator.apply(bytes, later);
            }
        }
    }
}
