package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

class ValueCollectivesTest {
    private record Parcel(int from, int number, List<Parcel> inner) {}

    @Everywhere
    void valuesArriveAsCopiesInPeOrder(Shmem shmem) {
        Team team = shmem.world().split(0, -shmem.myPe());
        int me = team.myPe();
        int pes = team.nPes();
        List<Parcel> all = IntStream.range(0, pes)
                .mapToObj(pe -> new Parcel(pe, 0, List.of()))
                .toList();
        for (int root = 0; root < pes; root += 2) {
            assertThat(team.broadcast(Parcel.class, me == root ? all.get(me) : null, root))
                    .isEqualTo(all.get(root))
                    .isNotSameAs(all.get(root));
            assertThat(team.gather(Parcel.class, all.get(me), root)).isEqualTo(me == root ? all : List.of());
        }
        assertThat(team.collect(Parcel.class, all.get(me))).isEqualTo(all);
        assertThat(team.collect(String.class, null)).hasSize(pes).containsOnlyNulls();
        assertThat(team.reduce(String.class, "<" + me + ">", String::concat))
                .isEqualTo(
                        IntStream.range(0, pes).mapToObj(pe -> "<" + pe + ">").collect(Collectors.joining()));
        assertThat(team.collect(Integer.class, team.ownerOf(Parcel.class, all.getFirst())))
                .containsOnly(team.ownerOf(Parcel.class, all.getFirst()));
        team.destroy();
    }

    @Everywhere
    void itemsGoToTheirOwners(Shmem shmem) {
        Team world = shmem.world();
        List<Parcel> expected = IntStream.range(0, shmem.nPes())
                .boxed()
                .flatMap(pe -> parcels(pe).stream())
                .filter(parcel -> world.ownerOf(parcel.number()) == shmem.myPe())
                .toList();
        List<Parcel> mine = parcels(shmem.myPe());
        assertThat(world.exchange(Parcel.class, mine, parcel -> world.ownerOf(parcel.number())))
                .isEqualTo(expected);
        world.redistribute(Parcel.class, mine, parcel -> world.ownerOf(parcel.number()));
        assertThat(mine).isEqualTo(expected);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"})
    void largeValuesOfUnlikeSizesPassInPieces(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        assertThat(Arrays.equals(world.broadcast(long[].class, noise(me), 2), noise(2)))
                .isTrue();
        assertThat(Arrays.deepEquals(
                        world.collect(long[].class, noise(me)).toArray(), new long[][] {noise(0), noise(1), noise(2)}))
                .isTrue();
        List<long[]> got = world.exchange(long[].class, List.of(noise(me)), _ -> Pes.next(shmem));
        assertThat(Arrays.deepEquals(got.toArray(), new long[][] {noise(Pes.previous(shmem))}))
                .isTrue();
    }

    @ShmemTest(
            pes = 5,
            spml = {"shm", "mixed"})
    void aFailureOnOnePeThrowsOnAllAndLosesNothing(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        Parcel cyclic = new Parcel(me, 0, new ArrayList<>());
        if (me == 3) {
            cyclic.inner().add(cyclic);
        }
        expectFailure(me, 3, () -> world.broadcast(Parcel.class, cyclic, 3), "contains itself");
        expectFailure(me, 3, () -> world.collect(Parcel.class, cyclic), "contains itself");
        expectFailure(me, 3, () -> world.gather(Parcel.class, cyclic, 1), "contains itself");
        expectFailure(
                me, 2, () -> world.reduce(String.class, "" + me, (a, b) -> a.equals("2") ? a.repeat(-1) : b), "-1");
        List<Parcel> items = parcels(me);
        expectFailure(me, 4, () -> world.redistribute(Parcel.class, items, _ -> me + 1), "owner gave 5");
        expectFailure(
                me,
                1,
                () -> world.redistribute(Parcel.class, me == 1 ? List.copyOf(items) : items, _ -> 0),
                "ArrayList");
        assertThat(items).isEqualTo(parcels(me));
        assertThatThrownBy(() -> world.reduce(Long.class, 1L, (a, _) -> world.broadcastLong(a, 0)))
                .hasMessageContaining("operator may not make a collective call");
        assertThatIllegalArgumentException().isThrownBy(() -> world.collect(Object.class, me));
        assertThat(world.reduce(Integer.class, me, Integer::sum)).isEqualTo(10);
    }

    /** Its constructor refuses to run on the thread that it names, once it has been made. */
    @SuppressWarnings("ArrayRecordComponent") // These records are never compared.
    private record Fussy(long[] refusedThread) {
        Fussy {
            if (refusedThread[0] == Thread.currentThread().threadId()) {
                throw new IllegalArgumentException("refused on arrival");
            }
        }
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void aConstructorThatThrowsOnArrivalFailsTheCallOnAll(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        Fussy item = new Fussy(new long[1]);
        item.refusedThread()[0] = world.broadcastLong(Thread.currentThread().threadId(), 1);
        List<Fussy> items = new ArrayList<>(List.of(item));
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> world.broadcast(Fussy.class, item, 2),
                () -> world.collect(Fussy.class, item),
                () -> world.gather(Fussy.class, item, 1),
                () -> world.reduce(Fussy.class, item, (a, _) -> a),
                () -> world.exchange(Fussy.class, items, _ -> 1),
                () -> world.redistribute(Fussy.class, items, _ -> Pes.next(shmem)))) {
            expectFailure(me, 1, call, "refused on arrival");
        }
        assertThat(items).containsExactly(item);
    }

    @ShmemTest(pes = 3)
    void aListThatRefusesItsNewItemsLeavesAllListsAsTheyWere(Shmem shmem) {
        Team world = shmem.world();
        int me = shmem.myPe();
        List<Integer> withoutZero = new AbstractList<>() {
            private final List<Integer> held = new ArrayList<>(List.of(7));

            @Override
            public Integer get(int index) {
                return held.get(index);
            }

            @Override
            public int size() {
                return held.size();
            }

            @Override
            public void add(int index, Integer item) {
                if (item == 0) {
                    throw new IllegalArgumentException("items cannot be 0");
                }
                held.add(index, item);
            }

            @Override
            public Integer remove(int index) {
                return held.remove(index);
            }
        };
        for (List<Integer> fussy : List.of(List.<Integer>of(), Arrays.asList(7), withoutZero)) {
            @SuppressWarnings("JdkObsolete") // Programs may give any kind of list.
            List<Integer> items = me == 1 ? fussy : new LinkedList<>(List.of(5, me));
            List<Integer> before = List.copyOf(items);
            expectFailure(me, 1, () -> world.redistribute(Integer.class, items, _ -> 1), "items cannot be");
            assertThat(items).isEqualTo(before);
        }
        List<Integer> items = me == 1 ? withoutZero : new CopyOnWriteArrayList<>(List.of(me + 1));
        world.redistribute(Integer.class, items, _ -> 1);
        assertThat(items).isEqualTo(me == 1 ? List.of(1, 7, 3) : List.of());
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void typesMustAgreeInStructureAlone(Shmem shmem) {
        record Narrow(int depth) {}
        record Wide(long depth) {}
        record Alike(int depth) {}
        Team world = shmem.world();
        boolean odd = shmem.myPe() == 1;
        Class<?> type = odd ? Wide.class : Narrow.class;
        assertThatThrownBy(() -> world.collect(type, null))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("PE 1 calls collect(Wide.class", "Narrow", "depth: long", "depth: int");
        assertThatThrownBy(() -> world.broadcast(type, null, 0)).isInstanceOf(CollectiveMismatchException.class);
        assertThatThrownBy(() -> world.exchange(type, List.of(), _ -> 0))
                .isInstanceOf(CollectiveMismatchException.class);
        assertThatThrownBy(() -> world.newMailbox(type))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("PE 1 calls newMailbox(Wide.class)");
        assertThatThrownBy(() -> world.gather(String.class, "", odd ? 1 : 0))
                .hasMessageContainingAll("root 0", "root 1");
        Object copy = odd ? world.broadcast(Alike.class, null, 0) : world.broadcast(Narrow.class, new Narrow(7), 0);
        assertThat(copy).isEqualTo(odd ? new Alike(7) : new Narrow(7));
    }

    private static void expectFailure(int me, int failing, ThrowingCallable call, String words) {
        assertThatThrownBy(call)
                .isInstanceOf(me == failing ? IllegalArgumentException.class : ShmemException.class)
                .hasMessageContainingAll(words, me == failing ? "" : "PE " + failing + " threw");
    }

    private static List<Parcel> parcels(int pe) {
        return IntStream.range(0, pe == 2 ? 0 : 50)
                .mapToObj(number -> new Parcel(pe, number, null))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static long[] noise(int pe) {
        return new Random(pe).longs(1 + pe * 70_001L).toArray();
    }
}
