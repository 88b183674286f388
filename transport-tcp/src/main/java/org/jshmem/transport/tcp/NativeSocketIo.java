package org.jshmem.transport.tcp;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.nio.channels.SocketChannel;
import org.jshmem.net.SocketIo;
import org.jshmem.net.SocketRange;

/**
 * Calls Linux's {@code recv} and {@code send} on a channel's descriptor. That saves the channel's locks, and unlike the
 * channel it can read and write a Java array where it lies. The calls never block, so they may hold up the garbage collector
 * while they run. The channel must not be closed during one, since its descriptor could be given to another file.
 *
 * <p>Asking for {@code errno} would allocate. So a call that fails counts as one that moved nothing: once a connection
 * has broken, the next {@code recv} reports its end.
 */
final class NativeSocketIo implements SocketIo {
    private static final int MSG_MORE = 0x8000;

    /** Linking takes milliseconds, so it waits for the first use. */
    private static final class AddressCalls {
        static final MethodHandle RECV = link("recv", JAVA_LONG);
        static final MethodHandle SEND = link("send", JAVA_LONG);
    }

    private static final class ArrayCalls {
        static final MethodHandle RECV = link("recv", ADDRESS);
        static final MethodHandle SEND = link("send", ADDRESS);
    }

    private final int descriptor;

    NativeSocketIo(SocketChannel channel) throws IOException {
        try {
            descriptor = (int)
                    Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(channel);
        } catch (ReflectiveOperationException e) {
            throw new IOException("this JDK hides a socket's descriptor; set spml_tcp_native_calls=0", e);
        }
    }

    /** Whether this is 64-bit Linux, and the JVM has the two flags that {@code jshmem run} gives it. */
    static boolean isAllowed() {
        Module ours = NativeSocketIo.class.getModule();
        return ours.isNativeAccessEnabled()
                && SocketChannel.class.getModule().isExported("sun.nio.ch", ours)
                && "Linux".equals(System.getProperty("os.name"))
                && ADDRESS.byteSize() == Long.BYTES;
    }

    @Override
    public int read(SocketRange into) {
        long count;
        try {
            count = into.isNative()
                    ? (long) AddressCalls.RECV.invokeExact(descriptor, into.address(), (long) into.bytes(), 0)
                    : (long) ArrayCalls.RECV.invokeExact(descriptor, into.segment(), (long) into.bytes(), 0);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call recv", e);
        }
        return count == 0 ? -1 : moved(count);
    }

    @Override
    public int write(SocketRange from, boolean more) {
        int flags = more ? MSG_MORE : 0;
        try {
            return moved(
                    from.isNative()
                            ? (long) AddressCalls.SEND.invokeExact(
                                    descriptor, from.address(), (long) from.bytes(), flags)
                            : (long) ArrayCalls.SEND.invokeExact(
                                    descriptor, from.segment(), (long) from.bytes(), flags));
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call send", e);
        }
    }

    private static int moved(long result) {
        return (int) Math.max(result, 0);
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, MemoryLayout buffer) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, buffer, JAVA_LONG, JAVA_INT),
                Linker.Option.critical(true));
    }
}
