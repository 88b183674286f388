package org.jshmem.transport.ofi;

import org.jspecify.annotations.Nullable;

/** All the operations that a PE can have under way. Their buffers take 2.25 MiB, however many peers there are. */
final class OperationPools {
    final OperationPool receives;
    final OperationPool sends;

    /** For RDMA that is small, or needs no buffer because its local side is the heap. */
    final OperationPool small;

    /** For RDMA whose local side is not registered, such as a Java array. */
    final OperationPool large;

    OperationPools(Fabric fabric) {
        receives = new OperationPool(fabric, 32, MessageLayout.MAX_BYTES);
        sends = new OperationPool(fabric, 32, MessageLayout.MAX_BYTES);
        small = new OperationPool(fabric, 64, 4 << 10);
        large = new OperationPool(fabric, 8, 128 << 10);
    }

    @Nullable
    FabricOperation find(long context) {
        FabricOperation operation = receives.find(context);
        operation = operation != null ? operation : small.find(context);
        operation = operation != null ? operation : sends.find(context);
        return operation != null ? operation : large.find(context);
    }
}
