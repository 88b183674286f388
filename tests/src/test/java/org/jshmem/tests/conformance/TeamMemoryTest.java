package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jshmem.CollectiveMismatchException;
import org.jshmem.HeapExhaustedException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

class TeamMemoryTest {
    private static void passRound(Team team, SymmetricLongArray array) {
        int me = team.myPe();
        assertThat(array.getLocal(array.length() - 1)).isZero();
        team.sync();
        array.put(array.length() - 1, me + 1, (me + 1) % team.nPes());
        team.barrier();
        assertThat(array.getLocal(array.length() - 1)).isEqualTo(me == 0 ? team.nPes() : me);
    }

    @ShmemTest(pes = 6, spml = "mixed", settings = "memheap_pool_size=16m")
    void overlappingTeamsAllocateOnTheirOwnAndReuseWhatTheyFree(Shmem shmem) {
        Team.Grid teams = shmem.world().split2d(3);
        SymmetricLongArray inRow = teams.x().mallocLong(1 + 5000L * teams.y().myPe());
        SymmetricLongArray previous = teams.y().mallocLong(1);
        for (int round = 0; round < 20; round++) {
            SymmetricLongArray next = teams.y().mallocLong(200_000 + round);
            passRound(teams.y(), next);
            previous.free();
            previous = next;
        }
        passRound(teams.x(), inRow);
        SymmetricLongArray longer = inRow.realloc(inRow.length() + 1);
        teams.x().reduce(ReduceOp.SUM, longer, longer, longer.length());
        assertThat(longer.getLocal(longer.length() - 2)).isEqualTo(6);
        passRound(shmem.world(), shmem.world().mallocLong(3 << 20));
    }

    @ShmemTest(pes = 3, spml = "shm", settings = "memheap_pool_size=16m")
    void aTeamsArrayIsNeverAimedAtOtherPes(Shmem shmem) {
        SymmetricLongArray everywhere = shmem.mallocLong(1);
        shmem.world().splitStrided(1, 1, 2).ifPresent(team -> {
            assertThatThrownBy(() -> team.mallocByte(17 << 20))
                    .isInstanceOf(HeapExhaustedException.class)
                    .hasMessageContaining("memheap_pool_size");
            assertThatThrownBy(() -> team.mallocInt(team.myPe())).isInstanceOf(CollectiveMismatchException.class);
            SymmetricLongArray array = team.mallocLong(1);
            var refused = assertThatIllegalArgumentException();
            refused.isThrownBy(() -> array.put(0, 1, 2));
            refused.isThrownBy(() -> array.with(shmem.defaultContext())).withMessageContaining("world PE 0");
            refused.isThrownBy(() -> everywhere.putSignal(0, new long[1], 0, 1, array, 0, 1, SignalOp.SET, 0))
                    .withMessageContaining("world PE 0");
            passRound(team, array);
            team.destroy();
            assertThatIllegalStateException().isThrownBy(() -> array.getLocal(0));
        });
    }
}
