package org.jshmem.topology;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Map;

/** The two Linux calls that binding needs. Only a PE that was asked to bind something loads this class. */
final class Libc {
    private static final int ESRCH = 3;
    private static final long MPOL_BIND = 2;
    /** The C library has no wrapper for set_mempolicy, and its number depends on the processor. */
    private static final Map<String, Long> SET_MEMPOLICY =
            Map.of("amd64", 238L, "aarch64", 237L, "riscv64", 237L, "ppc64le", 261L, "ppc64", 261L, "s390x", 270L);

    private static final Map<Integer, String> REASONS = Map.of(
            1, "the system does not permit it (in a container, allow the call in its seccomp profile)",
            22, "none of them is online and allowed",
            38, "this kernel lacks the call");
    private static final Linker.Option KEEP_ERRNO = Linker.Option.captureCallState("errno");

    /** The thread has ended. */
    static final class NoSuchThread extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private Libc() {}

    static void setAffinity(int threadId, CpuSet cpus) throws IOException {
        MethodHandle call = function(
                "sched_setaffinity", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS), KEEP_ERRNO);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, cpus.words());
            invoke(call, state, threadId, mask.byteSize(), mask);
        }
    }

    /** Confines the calling thread's allocations, and those of threads that it starts, to some NUMA nodes. */
    static void bindMemory(CpuSet nodes) throws IOException {
        MethodHandle call = function(
                "syscall",
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG),
                KEEP_ERRNO,
                Linker.Option.firstVariadicArg(1));
        Long number = SET_MEMPOLICY.get(System.getProperty("os.arch", ""));
        if (number == null) {
            throw new IOException("this kind of processor is not supported");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, nodes.words());
            // The kernel reads one bit fewer than it is told.
            invoke(call, state, number, MPOL_BIND, mask, mask.byteSize() * Byte.SIZE + 1);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options)
            throws IOException {
        if (!BindingMethod.onLinux()) {
            throw new IOException("only Linux supports it");
        }
        try {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, options);
        } catch (IllegalCallerException e) {
            throw new IOException("this JVM denies native access (give it --enable-native-access=ALL-UNNAMED)", e);
        }
    }

    private static void invoke(MethodHandle call, MemorySegment state, Object... arguments) throws IOException {
        long result;
        try {
            result = ((Number) call.bindTo(state).invokeWithArguments(arguments)).longValue();
        } catch (Throwable e) {
            throw new IOException(e.toString(), e);
        }
        if (result != 0) {
            long offset = Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));
            int errno = state.get(JAVA_INT, offset);
            throw errno == ESRCH ? new NoSuchThread() : new IOException(REASONS.getOrDefault(errno, "error " + errno));
        }
    }
}
