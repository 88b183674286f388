package org.jshmem.buffers;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import org.jshmem.SymmetricArray;

/** Calls SymmetricArray's package-private pinning methods. Java has no way to show them to one more package. */
final class PinnedBuffers {
    private static final MethodHandle LOCAL = find(methodType(ByteBuffer.class));
    private static final MethodHandle OF_PE = find(methodType(ByteBuffer.class, int.class));

    private PinnedBuffers() {}

    static ByteBuffer local(SymmetricArray array) {
        return call(LOCAL, requireNonNull(array, "array is null"));
    }

    static ByteBuffer of(SymmetricArray array, int pe) {
        return call(OF_PE, requireNonNull(array, "array is null"), pe);
    }

    private static ByteBuffer call(MethodHandle method, Object... arguments) {
        try {
            return (ByteBuffer) method.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("pinnedBuffer threw a checked exception", e);
        }
    }

    private static MethodHandle find(MethodType type) {
        try {
            return MethodHandles.privateLookupIn(SymmetricArray.class, MethodHandles.lookup())
                    .findVirtual(SymmetricArray.class, "pinnedBuffer", type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("SymmetricArray lacks pinnedBuffer", e);
        }
    }
}
