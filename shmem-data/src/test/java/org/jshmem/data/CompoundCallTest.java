package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompoundCallTest {
    @ShmemTest(pes = 3)
    void equalStepsOfDifferentCallsDoNotMatch(Shmem shmem) {
        Team team = shmem.world();
        boolean first = team.myPe() == 0;
        List<CompoundCall> calls = List.of(
                new CompoundCall(team, first ? "a" : "b", first ? "this()" : "that()"),
                new CompoundCall(team, "a", first ? "this()" : "that()", 1, first ? 2 : 3),
                new CompoundCall(team, "a", first ? "this()" : "that()", first ? 1 : 2, first ? 2 : 1));
        for (CompoundCall call : calls) {
            try (CompoundCall _ = call.open()) {
                assertThatThrownBy(() -> team.reduce(ReduceOp.SUM, 1))
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll("PE 0 calls this()", "calls that()");
            }
        }
        try (CompoundCall _ = new CompoundCall(team, "a", "PE " + team.myPe() + "'s words", 1).open()) {
            assertThat(team.reduce(ReduceOp.SUM, 1)).isEqualTo(3);
        }
    }

    @ShmemTest(pes = 3)
    void anInterruptEndsOnlyTheFirstStepOfTheOutermostCall(Shmem shmem) {
        Team team = shmem.world();
        SymmetricLongArray go = shmem.mallocLong(1);
        CompoundCall outer = new CompoundCall(team, "outer", "outer()");
        if (team.myPe() == 0) {
            try (CompoundCall call = outer.open()) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> call.onEveryPe("work", () -> go.setLocal(0, -1)))
                        .hasMessageContainingAll("interrupt", "outer()");
            }
            assertThat(Thread.interrupted()).isTrue();
            assertThat(go.getLocal(0)).isZero();
            go.atomicSet(0, 1, 2);
        } else if (team.myPe() == 2) {
            go.waitUntil(0, Compare.EQ, 1);
        }
        try (CompoundCall call = outer.open()) {
            call.awaitAllPes();
            if (team.myPe() == 0) {
                Thread.currentThread().interrupt();
            } else {
                LockSupport.parkNanos(50_000_000);
            }
            try (CompoundCall _ = new CompoundCall(team, "inner", "inner()").open()) {
                assertThat(team.reduce(ReduceOp.SUM, 1)).isEqualTo(3);
            }
            team.barrier();
        }
        assertThat(Thread.interrupted()).isEqualTo(team.myPe() == 0);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void theOuterCallGoesOnAfterAnInnerOneHasFailed(Shmem shmem) {
        Team team = shmem.world();
        try (CompoundCall _ = new CompoundCall(team, "outer", "outer()").open()) {
            try (CompoundCall inner = new CompoundCall(team, "inner", "inner()").open()) {
                assertThatThrownBy(() -> inner.onEveryPe("count", () -> {
                            if (team.myPe() > 0) {
                                throw new IOException("no " + team.myPe());
                            }
                        }))
                        .isInstanceOf(ShmemException.class)
                        .hasMessage("PE 1 cannot count: no 1");
            }
            assertThatThrownBy(() -> team.broadcastLong(0, team.myPe())).hasMessageContaining("calls outer()");
        }
        assertThatThrownBy(() -> team.broadcastLong(0, team.myPe())).hasMessageContaining("calls broadcastLong(");
    }

    @Test
    void aProfileShowsTheCallAndNoneOfItsSteps(@TempDir Path folder) throws IOException {
        Shmem.builder()
                .pes(2)
                .set("monitoring_filename", folder.resolve("p").toString())
                .run(shmem -> {
                    try (CompoundCall _ = new CompoundCall(shmem.world(), "Library.work", "work()").open()) {
                        DistributedLongArray.create(shmem, 10).sum();
                    }
                    DistributedLongArray.create(shmem, 10).max();
                });
        assertThat(Files.readString(folder.resolve("p.0.jprof")))
                .contains("Library.work", "DistributedLongArray.create", "DistributedLongArray.max")
                .doesNotContain("DistributedLongArray.sum", "reduce", "malloc");
    }
}
