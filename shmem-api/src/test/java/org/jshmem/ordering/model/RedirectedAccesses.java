package org.jshmem.ordering.model;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VarHandle.AccessMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongUnaryOperator;
import org.jshmem.ordering.model.HeapAccess.AccessKind;
import org.jshmem.ordering.model.HeapAccess.Ordering;

/**
 * What {@link RedirectingClassLoader} makes the product call. Each method takes the original call's receiver and
 * arguments, and then its site. Outside an actor or a heap, it does what the original did.
 */
public final class RedirectedAccesses {
    private RedirectedAccesses() {}

    public static long word(VarHandle handle, MemorySegment memory, long offset, String site) throws Throwable {
        long address = address(memory, offset);
        return address == HeapAddresses.OUTSIDE
                ? (long) handle.toMethodHandle(mode(site)).invoke(memory, offset)
                : toWord(load(Ordering.of(mode(site)), site, address, Long.BYTES));
    }

    public static void setWord(VarHandle handle, MemorySegment memory, long offset, long value, String site)
            throws Throwable {
        long address = address(memory, offset);
        if (address == HeapAddresses.OUTSIDE) {
            handle.toMethodHandle(mode(site)).invoke(memory, offset, value);
        } else {
            store(Ordering.of(mode(site)), site, address, toBytes(value));
        }
    }

    public static long word(VarHandle handle, MemorySegment memory, long offset, long operand, String site)
            throws Throwable {
        long address = address(memory, offset);
        if (address == HeapAddresses.OUTSIDE) {
            return (long) handle.toMethodHandle(mode(site)).invoke(memory, offset, operand);
        }
        return update(site, address, old -> switch (mode(site).methodName().replaceFirst("(Acquire|Release)$", "")) {
            case "getAndSet" -> operand;
            case "getAndAdd" -> old + operand;
            case "getAndBitwiseAnd" -> old & operand;
            case "getAndBitwiseOr" -> old | operand;
            case "getAndBitwiseXor" -> old ^ operand;
            default -> throw new UnsupportedOperationException(site);
        });
    }

    public static long word(VarHandle handle, MemorySegment memory, long offset, long expected, long value, String site)
            throws Throwable {
        long address = address(memory, offset);
        return address == HeapAddresses.OUTSIDE
                ? (long) handle.toMethodHandle(mode(site)).invoke(memory, offset, expected, value)
                : update(site, address, old -> old == expected ? value : old);
    }

    public static void copy(MemorySegment from, long at, MemorySegment to, long offset, long bytes, String site) {
        long source = address(from, at);
        long dest = address(to, offset);
        MemorySegment data = source == HeapAddresses.OUTSIDE
                ? from.asSlice(at, bytes)
                : MemorySegment.ofArray(load(Ordering.PLAIN, site, source, (int) bytes));
        if (dest == HeapAddresses.OUTSIDE) {
            MemorySegment.copy(data, 0, to, offset, bytes);
        } else {
            store(Ordering.PLAIN, site, dest, data.toArray(ValueLayout.JAVA_BYTE));
        }
    }

    public static void copy(
            Object array, int index, MemorySegment to, ValueLayout layout, long offset, int count, String site) {
        copy(segmentOf(array), index * layout.byteSize(), to, offset, count * layout.byteSize(), site);
    }

    public static void copy(
            MemorySegment from, ValueLayout layout, long offset, Object array, int index, int count, String site) {
        copy(from, offset, segmentOf(array), index * layout.byteSize(), count * layout.byteSize(), site);
    }

    public static void fence(String site) {
        VarHandle.fullFence();
        if (ActorState.RUNNING.isBound()) {
            Ordering ordering = site.endsWith(":fullFence")
                    ? Ordering.FULL
                    : site.endsWith(":releaseFence") ? Ordering.RELEASE : Ordering.ACQUIRE;
            ActorState.RUNNING.get().perform(new HeapAccess(AccessKind.FENCE, ordering, site, 0, 0, null, null));
        }
    }

    /** Says that the caller's last load found nothing, and that it will try again. */
    public static void idle() {
        if (ActorState.RUNNING.isBound()) {
            ActorState.RUNNING.get().idle();
        }
    }

    static long toWord(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getLong();
    }

    static byte[] toBytes(long word) {
        return ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(word)
                .array();
    }

    private static byte[] load(Ordering ordering, String site, long address, int bytes) {
        return ActorState.RUNNING
                .get()
                .perform(new HeapAccess(AccessKind.LOAD, ordering, site, address, bytes, null, null));
    }

    private static void store(Ordering ordering, String site, long address, byte[] data) {
        ActorState.RUNNING
                .get()
                .perform(new HeapAccess(AccessKind.STORE, ordering, site, address, data.length, data, null));
    }

    private static long update(String site, long address, LongUnaryOperator update) {
        Ordering ordering = Ordering.of(mode(site));
        return toWord(ActorState.RUNNING
                .get()
                .perform(new HeapAccess(AccessKind.UPDATE, ordering, site, address, Long.BYTES, null, update)));
    }

    private static long address(MemorySegment memory, long offset) {
        return ActorState.RUNNING.isBound()
                ? ActorState.RUNNING.get().addresses.of(memory, offset)
                : HeapAddresses.OUTSIDE;
    }

    private static AccessMode mode(String site) {
        return AccessMode.valueFromMethodName(site.substring(site.indexOf(':') + 1));
    }

    private static MemorySegment segmentOf(Object array) {
        return switch (array) {
            case byte[] bytes -> MemorySegment.ofArray(bytes);
            case long[] longs -> MemorySegment.ofArray(longs);
            default -> throw new UnsupportedOperationException("the model copies only bytes and longs");
        };
    }
}
