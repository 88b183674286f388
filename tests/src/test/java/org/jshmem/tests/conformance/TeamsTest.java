package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jshmem.HeapExhaustedException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

class TeamsTest {
    @Everywhere
    void stridedSplitsCountFromTheirParent(Shmem shmem) {
        int n = shmem.nPes();
        Team world = shmem.world();
        expect(shmem, world.splitStrided(n - 1, -1, n), IntStream.range(0, n).map(i -> n - 1 - i));
        expect(
                shmem,
                world.splitStrided(n - 1, -2, (n + 1) / 2),
                IntStream.iterate(n - 1, pe -> pe >= 0, pe -> pe - 2));
        expect(shmem, world.splitStrided(0, 13, 1), IntStream.of(0));
        expect(shmem, world.splitStrided(n - 1, 0, 1), IntStream.of(n - 1));
        for (int[] empty : new int[][] {{0, 1}, {0, 0}, {0, -1}, {n, 1}, {-1, -1}, {n - 1, 7}}) {
            expect(shmem, world.splitStrided(empty[0], empty[1], 0), IntStream.empty());
            expect(shmem, shmem.shared().splitStrided(empty[0], empty[1], 0), IntStream.empty());
        }

        Optional<Team> seconds = world.splitStrided(0, 2, (n + 1) / 2);
        Optional<Team> thirds = world.splitStrided(0, 3, (n + 2) / 3);
        if (seconds.isPresent() && thirds.isPresent()) {
            for (int i = -1; i <= n; i++) {
                int pe = 2 * i;
                assertThat(seconds.get().translatePe(i, thirds.get()))
                        .isEqualTo(pe >= 0 && pe < n && pe % 6 == 0 ? pe / 3 : -1);
            }
        }
        if (seconds.isPresent() && n >= 5) {
            expect(shmem, seconds.get().splitStrided(0, 2, 2), IntStream.of(0, 4));
        }
    }

    @Everywhere
    void childrenOutliveTheirParents(Shmem shmem) {
        int n = shmem.nPes();
        Optional<Team> team = shmem.world().splitStrided(0, 1, n);
        for (int first = 1; first < n && team.isPresent(); first++) {
            Team parent = team.get();
            team = parent.splitStrided(1, 1, parent.nPes() - 1);
            parent.destroy();
            expect(shmem, team, IntStream.range(first, n));
        }
        assertThat(team.isPresent()).isEqualTo(shmem.myPe() == n - 1);
    }

    @Everywhere
    void gridsHaveRowsAndColumns(Shmem shmem) {
        Optional<Team> even = shmem.world().splitStrided(0, 2, (shmem.nPes() + 1) / 2);
        for (Team parent : even.map(team -> List.of(shmem.world(), team)).orElse(List.of(shmem.world()))) {
            for (int xrange : new int[] {1, 2, 3, Integer.MAX_VALUE}) {
                Team.Grid grid = parent.split2d(xrange);
                int me = parent.myPe();
                assertThat((long) grid.y().myPe() * xrange + grid.x().myPe()).isEqualTo(me);
                expect(
                        shmem,
                        Optional.of(grid.x()),
                        inWorld(shmem, parent, ranks(parent).filter(pe -> pe / xrange == me / xrange)));
                expect(
                        shmem,
                        Optional.of(grid.y()),
                        inWorld(shmem, parent, ranks(parent).filter(pe -> pe % xrange == me % xrange)));
                grid.x().destroy();
                grid.y().destroy();
            }
        }
    }

    @Everywhere
    void colorsFormTeamsInTheOrderOfTheirKeys(Shmem shmem) {
        int me = shmem.myPe();
        int n = shmem.nPes();
        Team world = shmem.world();
        expect(shmem, Optional.of(world.split(-(me % 3), 0)), ranks(world).filter(pe -> pe % 3 == me % 3));
        expect(
                shmem,
                Optional.of(world.split(Integer.MIN_VALUE, 1 - me)),
                ranks(world).map(pe -> n - 1 - pe));
        expect(shmem, Optional.of(shmem.shared().split(0, 0)), ranks(world).filter(shmem::sharesMemoryWith));
    }

    @Everywhere
    void differentTeamsRunCollectivesAtTheSameTime(Shmem shmem) throws Exception {
        int n = shmem.nPes();
        List<Team> teams = List.of(
                shmem.world(),
                shmem.world().split(0, -shmem.myPe()),
                shmem.world().split(0, 0));
        SymmetricLongArray values = shmem.mallocLong(3 * 500);
        Pes.inThreads(3, index -> {
            SymmetricLongArray own = values.slice(500L * index, 500);
            for (long round = 0; round < 5; round++) {
                own.setLocal(499, round + index);
                teams.get(index).reduce(ReduceOp.SUM, own, own, 500);
                assertThat(own.getLocal(499)).isEqualTo(n * (round + index));
            }
        });
    }

    @ShmemTest(pes = 3, spml = "mixed")
    void manyTeamsLiveAtOnce(Shmem shmem) {
        List<Team> teams =
                IntStream.range(0, 200).mapToObj(i -> shmem.world().split(0, i)).toList();
        teams.forEach(team -> assertThat(team.reduce(ReduceOp.SUM, 1)).isEqualTo(3));
        teams.forEach(Team::destroy);
    }

    @ShmemTest(pes = 3, settings = "memheap_pool_size=2m")
    void aSplitWithNoRoomFailsOnAllPesOrNone(Shmem shmem) {
        List<Team> teams = new ArrayList<>();
        int[] splits = {0};
        assertThatThrownBy(() -> {
                    for (; ; splits[0]++) {
                        shmem.world().splitStrided(1, 1, 2).ifPresent(teams::add);
                    }
                })
                .isInstanceOf(HeapExhaustedException.class)
                .hasMessageContaining("memheap_pool_size");
        assertThat(shmem.world().broadcastLong(splits[0], 0)).isEqualTo(splits[0]);
        teams.forEach(Team::destroy);
        expect(shmem, shmem.world().splitStrided(1, 1, 2), IntStream.of(1, 2));
    }

    /** The team has just these PEs of the world, in this order, and works. */
    private static void expect(Shmem shmem, Optional<Team> result, IntStream worldPes) {
        List<Integer> members = worldPes.boxed().toList();
        assertThat(result.map(Team::myPe).orElse(-1)).isEqualTo(members.indexOf(shmem.myPe()));
        result.ifPresent(team -> {
            assertThat(inWorld(shmem, team, ranks(team))).isEqualTo(members);
            assertThat(team.reduce(ReduceOp.SUM, 1L << shmem.myPe()))
                    .isEqualTo(members.stream().mapToLong(pe -> 1L << pe).sum());
            assertThat(team.broadcastLong(shmem.myPe(), 0)).isEqualTo((long) members.getFirst());
        });
    }

    private static IntStream ranks(Team team) {
        return IntStream.range(0, team.nPes());
    }

    private static IntStream inWorld(Shmem shmem, Team team, IntStream ranks) {
        return ranks.map(rank -> team.translatePe(rank, shmem.world()));
    }
}
