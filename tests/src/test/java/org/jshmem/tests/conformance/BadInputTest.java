package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Pes.next;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.Compare;
import org.jshmem.Context;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;

/** Misuse throws an exception that names the value, before any data moves. */
class BadInputTest {
    private static final Class<IndexOutOfBoundsException> INDEX = IndexOutOfBoundsException.class;
    private static final Class<IllegalArgumentException> ARGUMENT = IllegalArgumentException.class;
    private static final Class<IllegalStateException> STATE = IllegalStateException.class;
    private static final Class<NullPointerException> NULL = NullPointerException.class;
    private static final int LENGTH = 8;

    private final AtomicReference<SymmetricLongArray> leaked = new AtomicReference<>();

    @ShmemTest(pes = 2)
    void everyMethodChecksItsIndicesAndItsPe(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            BadCall probe = new BadCall(shmem, type);
            for (Method method : probe.methods()) {
                List<Class<?>> parameters = List.of(method.getParameterTypes());
                String name = method.getName();
                if (name.matches("(put|get|set|i[bpg]|atomic|slice).*|waitUntil|test")) {
                    for (long index : new long[] {-1, LENGTH, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 61}) {
                        probe.expect(INDEX, "index " + index, method, 0, index);
                    }
                }
                if (name.matches("(put|get|i[bpg]|atomic|segment)(?!Local).*")) {
                    probe.expect(ARGUMENT, "pe -1", method, parameters.size() - 1, -1);
                    probe.expect(ARGUMENT, "pe 2", method, parameters.size() - 1, 2);
                }
                for (int i = 1; i < parameters.size() - 2 && !name.matches("(wait|test).*"); i++) {
                    if (parameters.get(i).isArray() || SymmetricArray.class.isAssignableFrom(parameters.get(i))) {
                        probe.expect(INDEX, "index -1", method, i + 1, -1);
                        probe.expect(INDEX, "index 77", method, i + 1, 77);
                    }
                }
            }
            shmem.barrierAll();
            assertThat(probe.array.local()).containsOnly(0);
        }
    }

    @ShmemTest(pes = 1, spml = "shm")
    void everyMethodRefusesANullBufferByName(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            BadCall probe = new BadCall(shmem, type);
            for (Method method : probe.methods()) {
                String name = method.getName();
                String argument = name.matches("(wait|test).*")
                        ? "values"
                        : name.startsWith("atomic") ? "result" : name.contains("get") ? "dest" : "source";
                for (int position : buffers(method)) {
                    Object[] arguments = probe.arguments(method);
                    arguments[position] = null;
                    String expected = name.startsWith("putSignal") && position > 1 ? "signals" : argument;
                    refused(NULL, expected + " is null", () -> probe.array.call(method, arguments));
                }
            }
        }
        refused(NULL, "pes is null", () -> shmem.peQuiet((int[]) null));
    }

    @ShmemTest(pes = 1, spml = "shm")
    void everyCollectiveRefusesANullBufferByName(Shmem shmem) {
        List<Object> candidates = List.of(shmem.mallocLong(1), ReduceOp.SUM, new long[1]);
        for (Method method : Team.class.getMethods()) {
            int[] buffers = buffers(method);
            for (int position : buffers) {
                Object[] arguments = Arrays.stream(method.getParameterTypes())
                        .map(type -> candidates.stream()
                                .filter(type::isInstance)
                                .findFirst()
                                .orElse(type == int.class ? 0 : 1))
                        .toArray();
                arguments[position] = null;
                String expected = buffers.length == 1
                        ? method.getName().equals("sum") ? "sums" : "values"
                        : position == buffers[0] ? "dest" : position == buffers[1] ? "source" : "counts";
                assertThatThrownBy(() -> method.invoke(shmem.world(), arguments), "%s", method)
                        .cause()
                        .isInstanceOf(NULL)
                        .hasMessage(expected + " is null");
            }
        }
    }

    /** The positions of a method's arrays and segments. */
    private static int[] buffers(Method method) {
        Class<?>[] types = method.getParameterTypes();
        return IntStream.range(0, types.length)
                .filter(i -> types[i].isArray()
                        || types[i] == MemorySegment.class
                        || SymmetricArray.class.isAssignableFrom(types[i]))
                .toArray();
    }

    @ShmemTest(pes = 2)
    void everyMethodRefusesAFreedArrayAndAClosedContext(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            BadCall probe = new BadCall(shmem, type);
            Typed through;
            try (Context context = shmem.createContext()) {
                through = probe.array.derive("with", context);
            }
            for (Method method : probe.methods()) {
                if (method.getName().matches("(put|get|i[bpg]|atomic|segment)(?!Local).*")) {
                    refused(STATE, "closed", () -> through.call(method, probe.arguments(method)));
                }
            }
            probe.array.array().free();
            probe.expectAllRefused("freed");
        }
    }

    @Test
    void nothingWorksAfterTheJob() {
        for (String spml : List.of("shm", "tcp")) {
            List<Runnable> checks = new ArrayList<>();
            Shmem.builder().pes(2).set("spml", spml).run(shmem -> {
                List<BadCall> probes = TestedType.ALL.stream()
                        .map(type -> new BadCall(shmem, type))
                        .toList();
                MemorySegment segment = probes.getFirst().array.array().localSegment();
                Team team = shmem.world().split(0, 0);
                List<ThrowingCallable> calls = List.of(
                        shmem::barrierAll,
                        shmem::quiet,
                        shmem::fence,
                        shmem::finish,
                        shmem::createContext,
                        () -> shmem.mallocInt(1),
                        team::sync,
                        shmem.createContext()::quiet,
                        shmem.newLock()::lock);
                if (shmem.myPe() == 0) {
                    probes.forEach(probe -> checks.add(() -> probe.expectAllRefused("finish()")));
                    calls.forEach(call -> checks.add(() -> refused(STATE, "finish()", call)));
                    checks.add(() -> refused(STATE, "closed", () -> segment.get(JAVA_BYTE, 0)));
                }
            });
            assertThat(checks).isNotEmpty().allSatisfy(Runnable::run);
        }
    }

    @ShmemTest(pes = 2)
    void indexedMethodsCheckAllTheirArguments(Shmem shmem) {
        interface IndexedMethod {
            void call(SymmetricLongArray array, long[] indices, int from, long[] local, int at, int count, int pe);
        }
        List<IndexedMethod> methods = List.of(
                SymmetricLongArray::getIndexed,
                SymmetricLongArray::getIndexedNbi,
                SymmetricLongArray::atomicAddIndexed);
        long[] ones = {1, 1};
        int pe = next(shmem);
        for (IndexedMethod method : methods) {
            SymmetricLongArray array = shmem.mallocLong(LENGTH);
            refused(NULL, "indices is null", () -> method.call(array, null, 0, ones, 0, 2, pe));
            refused(NULL, " is null", () -> method.call(array, ones, 0, null, 0, 2, pe));
            refused(INDEX, "8", () -> method.call(array, new long[] {0, LENGTH}, 0, ones, 0, 2, pe));
            refused(INDEX, "-1", () -> method.call(array, new long[] {0, -1}, 0, ones, 0, 2, pe));
            refused(INDEX, "index 1", () -> method.call(array, ones, 1, ones, 0, 2, pe));
            refused(INDEX, "index 1", () -> method.call(array, ones, 0, ones, 1, 2, pe));
            refused(ARGUMENT, "pe 2", () -> method.call(array, ones, 0, ones, 0, 2, 2));
            Context context = shmem.createContext();
            SymmetricLongArray through = array.with(context);
            context.close();
            refused(STATE, "closed", () -> method.call(through, ones, 0, ones, 0, 2, pe));
            shmem.barrierAll();
            assertThat(array.getLocal(0) + array.getLocal(1)).isZero();
            array.free();
            refused(STATE, "freed", () -> method.call(array, ones, 0, ones, 0, 2, pe));
        }
    }

    @ShmemTest(pes = 2)
    void sizesStridesAndSegments(Shmem shmem) {
        int pe = next(shmem);
        SymmetricLongArray array = shmem.mallocLong(LENGTH);
        long[] ones = {1, 1, 1, 1, 1, 1, 1, 1, 1};
        refused(ARGUMENT, "length -1", () -> shmem.mallocInt(-1));
        refused(ARGUMENT, "length -1", () -> array.realloc(-1));
        for (long alignment : new long[] {0, 24, -8, Long.MIN_VALUE, 1L << 31}) {
            refused(ARGUMENT, "alignment " + alignment, () -> shmem.mallocInt(1, alignment));
        }
        refused(INDEX, "count 9", () -> array.put(0, ones, pe));
        refused(INDEX, "count -1", () -> array.put(0, ones, 0, -1, pe));
        refused(INDEX, "count " + (1L << 61), () -> array.getInto(0, ones, 0, 1L << 61, pe));
        refused(INDEX, "count -1", () -> array.slice(1, -1));
        refused(ARGUMENT, "stride 0", () -> array.iput(0, 0, ones, 0, 1, 2, pe));
        refused(ARGUMENT, "destStride -1", () -> array.igetInto(0, 1, ones, 4, -1, 2, pe));
        refused(ARGUMENT, "block size, 3", () -> array.ibput(0, 2, ones, 0, 3, 3, 2, pe));
        refused(ARGUMENT, "count -2", () -> array.iput(0, 1, ones, 0, 1, -2, pe));
        refused(ARGUMENT, "blocks -2", () -> array.ibput(0, 2, ones, 0, 2, 2, -2, pe));
        refused(INDEX, "length 8", () -> array.iput(0, 4, ones, 0, 1, 3, pe));
        refused(INDEX, "length 8", () -> array.iput(0, 1L << 62, ones, 0, 1, 5, pe));
        refused(ARGUMENT, "12 bytes", () -> array.put(0, MemorySegment.ofArray(new int[3]), pe));
        refused(
                ARGUMENT,
                "read-only",
                () -> array.getInto(0, MemorySegment.ofArray(new long[1]).asReadOnly(), pe));
        refused(STATE, "closed", () -> array.put(0, closedSegment(), pe));
        refused(ARGUMENT, "signal", () -> array.putSignal(0, ones, 0, 4, array, 3, 1, SignalOp.SET, pe));
        refused(
                ARGUMENT,
                "signal",
                () -> array.putSignal(0, MemorySegment.ofArray(new long[4]), array, 3, 1, SignalOp.SET, pe));
        refused(ARGUMENT, "values has 9", () -> array.testAll(Compare.EQ, ones));
        refused(INDEX, "index 8", () -> array.testAny(Compare.EQ, 0, BitSet.valueOf(new long[] {1 << 8})));
        refused(ARGUMENT, "negative", () -> array.waitUntil(0, Compare.EQ, 0, Duration.ofSeconds(-1)));
        refused(ARGUMENT, "pe 2", () -> shmem.newLock(2));
        refused(ARGUMENT, "pe 2", () -> shmem.peQuiet(2));
        refused(ARGUMENT, "pe 2", () -> shmem.peQuiet(0, 2));
        refused(ARGUMENT, "pe -1", () -> shmem.transport(-1));
        refused(ARGUMENT, "pe -1", () -> shmem.sharesMemoryWith(-1));
        refused(ARGUMENT, "pe 2", () -> shmem.locality(2));
        shmem.barrierAll();
        assertThat(new Typed(TestedType.LONG, array).local()).containsOnly(0);
    }

    @ShmemTest(pes = 1, spml = "shm")
    void transfersWithinOneArrayMayInterleaveButNotOverlap(Shmem shmem) {
        Typed typed = TestedType.LONG.malloc(shmem, 8).set(0, 1, 2, 3, 4, 5, 6, 7);
        SymmetricLongArray array = (SymmetricLongArray) typed.array();
        refused(ARGUMENT, "overlap", () -> array.put(1, array, 0, 2, 0));
        refused(ARGUMENT, "overlap", () -> array.getIntoNbi(1, array, 0, 2, 0));
        refused(ARGUMENT, "overlap", () -> array.iput(2, 2, array, 0, 2, 3, 0));
        refused(ARGUMENT, "overlap", () -> array.igetInto(0, 1, array, 0, 2, 3, 0));
        refused(ARGUMENT, "overlap", () -> array.ibput(1, 4, array, 0, 4, 2, 2, 0));
        array.iput(0, 2, array, 0, 2, 4, 0);
        array.iput(1, 2, array, 0, 2, 4, 0);
        assertThat(typed.local()).containsExactly(0, 0, 2, 2, 4, 4, 6, 6);
    }

    @ShmemTest(pes = 3)
    void collectives(Shmem shmem) {
        Team world = shmem.world();
        Typed source = TestedType.LONG.malloc(shmem, 6).set(1, 1, 1, 1, 1, 1);
        Typed dest = TestedType.LONG.malloc(shmem, 5);
        var from = source.of();
        var to = dest.of();
        var shifted = source.derive("slice", 1, 5).of();
        var doubles = shmem.mallocDouble(1);
        var floats = shmem.mallocFloat(1);
        refused(INDEX, "dest", () -> world.broadcast(to, from, 6, 0));
        refused(INDEX, "dest", () -> world.fcollect(to, from, 2));
        refused(INDEX, "dest", () -> world.gather(to, from, 2, 0));
        refused(INDEX, "dest", () -> world.alltoall(to, from, 2));
        refused(INDEX, "dest", () -> world.alltoalls(to, from, 3, 1, 1));
        refused(INDEX, "dest", () -> world.inscan(ReduceOp.SUM, to, from, 6));
        refused(INDEX, "source", () -> world.scatter(to, from, 3, 0));
        refused(INDEX, "source", () -> world.reduceScatter(ReduceOp.SUM, to, from, 3));
        refused(INDEX, "dest", () -> world.alltoall(to, from, Long.MAX_VALUE / 3 + 1));
        refused(ARGUMENT, "dest", () -> world.collect(to, from, shmem.myPe() + 1));
        refused(ARGUMENT, "count -1", () -> world.reduce(ReduceOp.SUM, to, from, -1));
        refused(ARGUMENT, "sourceStride 0", () -> world.alltoalls(to, from, 1, 0, 1));
        refused(ARGUMENT, "root 3", () -> world.reduceTo(ReduceOp.SUM, to, from, 1, 3));
        refused(ARGUMENT, "root -1", () -> world.broadcastLong(1, -1));
        refused(ARGUMENT, "overlap", () -> world.reduce(ReduceOp.SUM, shifted, from, 2));
        refused(ARGUMENT, "overlap", () -> world.exscan(ReduceOp.SUM, from, shifted, 2));
        refused(ARGUMENT, "overlap", () -> world.alltoall(from, from, 1));
        refused(ARGUMENT, "overlap", () -> world.collect(from, shifted, 1));
        refused(ARGUMENT, "overlap", () -> world.collect(from, shifted, shmem.myPe() == 0 ? 2 : 0));
        refused(ARGUMENT, "overlap", () -> world.alltoalls(from, from, 2, 2, 1));
        refused(ARGUMENT, "overlap", () -> world.alltoalls(shifted, from, 1, 2, 1));
        refused(
                ARGUMENT,
                "only dest",
                () -> world.reduce(ReduceOp.MAX, dest.derive("unsigned").of(), from, 1));
        refused(
                ARGUMENT,
                "only source",
                () -> world.exscan(ReduceOp.MIN, to, source.derive("unsigned").of(), 1));
        refused(ARGUMENT, "XOR", () -> world.reduce(ReduceOp.XOR, doubles, doubles, 1));
        refused(ARGUMENT, "AND", () -> world.inscan(ReduceOp.AND, floats, floats, 1));
        refused(ARGUMENT, "OR", () -> world.reduce(ReduceOp.OR, 1.0));
        refused(ARGUMENT, "OR", () -> world.reduce(ReduceOp.OR, new double[1]));
        refused(ARGUMENT, "double[1]", () -> world.broadcast(to, new Typed(TestedType.DOUBLE, doubles).of(), 1, 0));
        shmem.barrierAll();
        assertThat(dest.local()).containsOnly(0);
        assertThat(source.local()).containsOnly(1);
        source.array().free();
        refused(STATE, "freed", () -> world.broadcast(to, from, 1, 0));
    }

    @ShmemTest(pes = 8, spml = "shm")
    void teamsAndContexts(Shmem shmem) {
        Team world = shmem.world();
        int[][] triplets = {{3, 3, 3}, {0, 1, -1}, {0, 0, 2}, {-1, 1, 2}, {8, 1, 1}, {1, -1, 3}, {0, 1 << 30, 5}};
        for (int[] bad : triplets) {
            refused(ARGUMENT, "stride " + bad[1], () -> world.splitStrided(bad[0], bad[1], bad[2]));
        }
        refused(ARGUMENT, "xrange 0", () -> world.split2d(0));
        refused(STATE, "cannot be destroyed", world::destroy);
        refused(STATE, "cannot be destroyed", shmem.shared()::destroy);

        SymmetricLongArray array = shmem.mallocLong(1);
        Team pair = world.split(shmem.myPe() / 2, 0);
        Context context = pair.createContext();
        SymmetricLongArray through = array.with(context);
        refused(ARGUMENT, "pe 2", () -> through.put(0, 1, 2));
        pair.destroy();
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                pair::myPe,
                pair::sync,
                pair::destroy,
                pair::createContext,
                () -> pair.split2d(1),
                () -> pair.reduce(ReduceOp.SUM, 1),
                () -> world.translatePe(0, pair),
                context::quiet,
                context::peQuiet,
                context::fence,
                context::team,
                () -> array.with(context),
                () -> through.put(0, 1, 0))) {
            refused(STATE, "destroyed", call);
        }
        context.close();
    }

    @ShmemTest(pes = 2, spml = "shm")
    void anotherPesArray(Shmem shmem) {
        SymmetricLongArray own = shmem.mallocLong(1);
        leaked.compareAndSet(null, own);
        if (!own.equals(leaked.get())) {
            refused(ARGUMENT, "own malloc", () -> own.put(0, leaked.get(), 0, 1, 0));
            refused(ARGUMENT, "own malloc", () -> shmem.world().broadcast(own, leaked.get(), 1, 0));
            refused(ARGUMENT, "another PE", () -> leaked.get().with(shmem.createContext()));
        }
        shmem.barrierAll();
    }

    @Test
    void settings() {
        refused(ARGUMENT, "spml_tcp_priority", () -> Shmem.builder().set("spml_tcp_priorty", "1"));
        refused(ARGUMENT, "shmem_pes", () -> Shmem.builder().pes(0));
        assertThatThrownBy(() -> Shmem.builder().set("spml", "ucx").run(_ -> {}))
                .hasMessageContainingAll("ucx", "shm", "tcp");
    }

    private static MemorySegment closedSegment() {
        try (Arena arena = Arena.ofShared()) {
            return arena.allocate(8);
        }
    }

    private static void refused(Class<? extends RuntimeException> kind, String words, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(kind).hasMessageContaining(words);
    }

    /** Calls any method of an array with arguments that would be right, and would store ones. */
    private static final class BadCall {
        private final Typed array;
        private final Typed local;
        private final SymmetricLongArray signals;
        private final Context context;

        BadCall(Shmem shmem, TestedType type) {
            array = type.malloc(shmem, LENGTH);
            local = type.malloc(shmem, LENGTH).set(1, 1);
            signals = shmem.mallocLong(LENGTH);
            context = shmem.createContext();
        }

        List<Method> methods() {
            // The indexed methods take their arguments in another order, and have a test of their own.
            return Typed.methods(array.array().getClass()).stream()
                    .filter(method -> !method.getName().contains("Indexed"))
                    .toList();
        }

        void expect(Class<? extends RuntimeException> kind, String words, Method method, int position, long value) {
            Object[] arguments = arguments(method);
            arguments[position] = value;
            assertThatThrownBy(() -> array.call(method, arguments), "%s", method)
                    .isInstanceOf(kind)
                    .hasMessageContaining(words);
        }

        void expectAllRefused(String words) {
            for (Method method : methods()) {
                if (!method.getName().matches("length|toString")) {
                    assertThatThrownBy(() -> array.call(method, arguments(method)), "%s", method)
                            .isInstanceOf(STATE)
                            .hasMessageContaining(words);
                }
            }
        }

        Object[] arguments(Method method) {
            int javaLength = method.getParameterCount() == 3 && method.getName().matches("(put|get).*") ? 1 : LENGTH;
            long[] ones = new long[javaLength];
            Arrays.fill(ones, 1);
            List<Object> candidates = List.of(
                    local.array(),
                    signals,
                    context,
                    array.type().array(ones),
                    MemorySegment.ofArray(new long[] {-1}).asSlice(0, array.type().bytes),
                    Compare.GE,
                    SignalOp.ADD,
                    new BitSet(),
                    Duration.ZERO);
            return Arrays.stream(method.getParameterTypes())
                    .map(type -> candidates.stream()
                            .filter(type::isInstance)
                            .findFirst()
                            .orElse(1))
                    .toArray();
        }
    }
}
