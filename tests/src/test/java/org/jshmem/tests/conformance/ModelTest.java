package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.jshmem.Context;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricLongArray;

/**
 * Random programs against a sequential model. Each PE owns a few words on every PE, and its program gets just the fences
 * and quiets without which the specification would leave its result open.
 */
class ModelTest {
    private static final int PES = 3;
    private static final int WORDS = 6;

    enum ModelOperation {
        PUT,
        PUT_PAIR_NBI,
        PUT_SIGNAL,
        ADD,
        XOR,
        GET,
        GET_NBI,
        SWAP,
        COMPARE_SWAP,
        FETCH_ADD_NBI,
        FENCE,
        QUIET,
        PE_QUIET
    }

    record ModelStep(ModelOperation kind, int target, int word, long value, int context) {}

    @Provide
    Arbitrary<List<List<ModelStep>>> programs() {
        Arbitrary<ModelStep> step = Combinators.combine(
                        Arbitraries.of(ModelOperation.class),
                        Arbitraries.integers().between(0, PES - 1),
                        Arbitraries.integers().between(0, WORDS - 2),
                        Arbitraries.longs(),
                        Arbitraries.of(0, 0, 0, 1))
                .as(ModelStep::new);
        return step.list().ofMaxSize(400).list().ofSize(PES);
    }

    @Property(tries = 60, seed = "16", shrinking = ShrinkingMode.BOUNDED)
    void everyReadAndTheFinalMemoryMatchTheModel(
            @ForAll("programs") List<List<ModelStep>> programs, @ForAll("groupSizes") int groupSize) {
        Shmem.builder().pes(PES).set("spml_shm_group_size", "" + groupSize).run(shmem -> {
            ModelRun run = new ModelRun(shmem);
            programs.get(shmem.myPe()).forEach(run::perform);
            run.verify();
        });
    }

    /** TCP alone, both transports, and shared memory alone. */
    @Provide
    Arbitrary<Integer> groupSizes() {
        return Arbitraries.of(1, 2, 3);
    }

    /** An operation on a word that has not completed. A fence orders later updates behind it, unless it is a get. */
    private record Pending(int target, int word, int context, boolean isGet, boolean fenced) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Read(ModelStep step, long[] result, long expected) {}

    private static final class ModelRun {
        private final long[][] model = new long[PES][WORDS];
        private final Set<Pending> pending = new HashSet<>();
        private final List<Read> reads = new ArrayList<>();
        private final List<Context> contexts;
        private final SymmetricLongArray own;

        ModelRun(Shmem shmem) {
            own = shmem.mallocLong(PES * WORDS).slice((long) shmem.myPe() * WORDS, WORDS);
            contexts = List.of(shmem.createContext(), shmem.createContext());
        }

        void perform(ModelStep step) {
            switch (step.kind) {
                case FENCE -> fence(step.context);
                case QUIET -> quiet(step.context);
                case PE_QUIET -> {
                    contexts.get(step.context).peQuiet(step.target);
                    pending.removeIf(p -> p.context == step.context && p.target == step.target);
                }
                default -> access(step);
            }
        }

        void verify() {
            quiet(0);
            quiet(1);
            reads.forEach(read -> assertThat(read.result[0]).as("%s", read.step).isEqualTo(read.expected));
            for (int pe = 0; pe < PES; pe++) {
                long[] words = new long[WORDS];
                own.getInto(0, words, pe);
                assertThat(words).isEqualTo(model[pe]);
            }
        }

        private void access(ModelStep step) {
            int pe = step.target;
            int i = step.word;
            long v = step.value;
            int last = step.kind == ModelOperation.PUT_PAIR_NBI || step.kind == ModelOperation.PUT_SIGNAL ? i + 1 : i;
            for (int word = i; word <= last; word++) {
                order(step, word);
            }
            SymmetricLongArray array = own.with(contexts.get(step.context));
            long[] words = model[pe];
            long old = words[i];
            long[] result = {old};
            if (step.kind == ModelOperation.GET_NBI || step.kind == ModelOperation.FETCH_ADD_NBI) {
                result[0] = ~old;
            }
            switch (step.kind) {
                case PUT -> array.put(i, v, pe);
                case PUT_PAIR_NBI -> array.putNbi(i, new long[] {v, v}, pe);
                case PUT_SIGNAL -> array.putSignal(i, new long[] {v}, 0, 1, own, last, 3, SignalOp.ADD, pe);
                case ADD -> array.atomicAdd(i, v, pe);
                case XOR -> array.atomicXor(i, v, pe);
                case GET -> result[0] = array.get(i, pe);
                case GET_NBI -> array.getIntoNbi(i, result, pe);
                case SWAP -> result[0] = array.atomicSwap(i, v, pe);
                case COMPARE_SWAP -> result[0] = array.atomicCompareSwap(i, old + (v & 1), v, pe);
                case FETCH_ADD_NBI -> array.atomicFetchAddNbi(i, v, result, 0, pe);
                default -> throw new AssertionError(step);
            }
            reads.add(new Read(step, result, old));
            switch (step.kind) {
                case PUT, PUT_PAIR_NBI, SWAP -> Arrays.fill(words, i, last + 1, v);
                case PUT_SIGNAL -> {
                    words[i] = v;
                    words[last] += 3;
                }
                case ADD, FETCH_ADD_NBI -> words[i] += v;
                case XOR -> words[i] ^= v;
                case COMPARE_SWAP -> words[i] = (v & 1) == 0 ? v : old;
                default -> {}
            }
            for (int word = i;
                    word <= last
                            && !Set.of(ModelOperation.GET, ModelOperation.SWAP, ModelOperation.COMPARE_SWAP)
                                    .contains(step.kind);
                    word++) {
                pending.add(new Pending(pe, word, step.context, step.kind == ModelOperation.GET_NBI, false));
            }
        }

        private void order(ModelStep step, int word) {
            boolean isGet = step.kind == ModelOperation.GET || step.kind == ModelOperation.GET_NBI;
            for (Pending earlier : List.copyOf(pending)) {
                if (earlier.target != step.target || earlier.word != word || (earlier.isGet && isGet)) {
                    continue;
                }
                if (earlier.isGet || isGet || earlier.context != step.context) {
                    quiet(earlier.context);
                } else if (!earlier.fenced) {
                    fence(earlier.context);
                }
            }
        }

        private void fence(int context) {
            contexts.get(context).fence();
            List<Pending> before = List.copyOf(pending);
            pending.clear();
            before.forEach(p ->
                    pending.add(new Pending(p.target, p.word, p.context, p.isGet, p.fenced || p.context == context)));
        }

        private void quiet(int context) {
            contexts.get(context).quiet();
            pending.removeIf(p -> p.context == context);
        }
    }
}
