package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ExactSum;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

class SortTest {
    private record Entry(int key, int place) {}

    private static final Comparator<Entry> BY_KEY = Comparator.comparingInt(Entry::key);

    private static <T> List<T> share(List<T> all, Shmem shmem) {
        IntUnaryOperator start = pe -> pe * (all.size() / shmem.nPes()) + Math.min(pe, all.size() % shmem.nPes());
        return all.subList(start.applyAsInt(shmem.myPe()), start.applyAsInt(shmem.myPe() + 1));
    }

    @ShmemTest(
            pes = {1, 2, 7},
            spml = {"shm", "mixed"})
    void isStableAndBalancedOnAnyInput(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(1);
        List<IntUnaryOperator> keys = List.of(_ -> random.nextInt(), _ -> random.nextInt(3), _ -> 0, i -> i, i -> -i);
        for (int count : new int[] {0, 1, 5, 9, 100, 701}) {
            for (IntUnaryOperator key : keys) {
                List<Entry> all = IntStream.range(0, count)
                        .mapToObj(i -> new Entry(key.applyAsInt(i), i))
                        .toList();
                int[] cuts =
                        random.ints(shmem.nPes() + 1, 0, count + 1).sorted().toArray();
                cuts[0] = 0;
                cuts[shmem.nPes()] = count;
                List<Entry> mine = new ArrayList<>(all.subList(cuts[shmem.myPe()], cuts[shmem.myPe() + 1]));
                shmem.world().sort(Entry.class, mine, BY_KEY);
                assertThat(mine).isEqualTo(share(all.stream().sorted(BY_KEY).toList(), shmem));
            }
        }
    }

    @ShmemTest(pes = 2, spml = "shm")
    void largeItemsTravelInSeveralRounds(Shmem shmem) {
        List<byte[]> mine = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            mine.add(new byte[120_000 - 2 * i - shmem.myPe()]);
        }
        shmem.world().sort(byte[].class, mine, Comparator.comparingInt(bytes -> bytes.length));
        assertThat(mine)
                .map(bytes -> bytes.length)
                .isEqualTo(share(IntStream.rangeClosed(119_601, 120_000).boxed().toList(), shmem));
    }

    @ShmemTest(pes = 3, spml = "shm")
    @SuppressWarnings("JdkObsolete")
    void takesAnyListAndNulls(Shmem shmem) {
        List<String> mine = new LinkedList<>(Arrays.asList("b" + shmem.myPe(), null, "a" + shmem.myPe()));
        shmem.world().sort(String.class, mine, Comparator.nullsLast(Comparator.naturalOrder()));
        assertThat(mine).isEqualTo(share(Arrays.asList("a0", "a1", "a2", "b0", "b1", "b2", null, null, null), shmem));
    }

    @ShmemTest(pes = 3)
    void aFailureOnOnePeLeavesEveryListAsItWas(Shmem shmem) {
        List<Integer> before =
                new SplittableRandom(shmem.myPe()).ints(100).boxed().toList();
        List<Integer> mine = new ArrayList<>(before);
        for (int pe = 0; pe < 3; pe++) {
            for (int limit : new int[] {0, 200, 500}) {
                int[] left = {shmem.myPe() == pe ? limit : Integer.MAX_VALUE};
                assertThatThrownBy(() -> shmem.world().sort(Integer.class, mine, (a, b) -> {
                            if (left[0]-- == 0) {
                                throw new IllegalStateException("no order");
                            }
                            return a.compareTo(b);
                        }))
                        .hasMessageContaining("no order");
                assertThat(mine).isEqualTo(before);
            }
        }
        assertThatThrownBy(() -> shmem.world().sort(Integer.class, shmem.myPe() == 1 ? before : mine, Integer::compare))
                .hasMessageContaining("items cannot be changed");
        assertThat(mine).isEqualTo(before);
    }

    @ShmemTest(pes = {1, 3})
    void severalExactSumsAreOneReduction(Shmem shmem) {
        ExactSum[] sums = {new ExactSum(), new ExactSum(), new ExactSum()};
        sums[0].add(shmem.myPe() == 0 ? 1e300 : 0.5);
        sums[0].add(shmem.myPe() == shmem.nPes() - 1 ? -1e300 : 0.5);
        sums[2].add(shmem.myPe() == 0 ? Double.NEGATIVE_INFINITY : 1);
        assertThat(shmem.world().sum(sums)).containsExactly(shmem.nPes() - 1, 0, Double.NEGATIVE_INFINITY);
        assertThat(shmem.world().sum(new ExactSum[0])).isEmpty();
        if (shmem.nPes() > 1) {
            assertThatThrownBy(() -> shmem.world().sum(Arrays.copyOf(sums, 2 + shmem.myPe() % 2)))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContainingAll("sum(an ExactSum[2])", "sum(an ExactSum[3])");
        }
    }
}
