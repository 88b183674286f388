package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A restore changes which calls a program makes. No call may get another's results, though all of them look alike. */
class JournalAndCheckpointTest {
    private static final long SET_UP = 100;
    private static final long TASKS = 7;

    /** The label of each call whose tasks ran in the latest job. */
    private final List<Long> ran = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private long crashAfter;

    private Checkpoint checkpoint(Shmem shmem) {
        return shmem.checkpoint(folder.resolve("checkpoint")).addReplicated("state", new long[1]);
    }

    private void call(Shmem shmem, String journal, long label) throws IOException {
        long sum = shmem.world()
                .tasks(TASKS)
                .journal(folder.resolve(journal))
                .reduce(
                        Long.class,
                        task -> {
                            if (task.index() == 0) {
                                ran.add(label);
                            }
                            return label;
                        },
                        Long::sum);
        assertThat(sum).as("the result of call %d", label).isEqualTo(TASKS * label);
        if (label == crashAfter) {
            throw new IOException("power cut");
        }
    }

    private List<Long> crashAfter(long label, int pes, Shmem.Program program) {
        ran.clear();
        crashAfter = label;
        assertThatThrownBy(() -> Shmem.builder().pes(pes).run(program)).hasMessageContaining("power cut");
        return List.copyOf(ran);
    }

    /** Steps 0 to 5, with a save before each even one. */
    private void steps(Shmem shmem, Checkpoint checkpoint, long first, boolean ownFolders) throws IOException {
        for (long step = first; step < 6; step++) {
            if (step > first && step % 2 == 0) {
                checkpoint.save(step);
            }
            call(shmem, ownFolders ? "journal" + step : "journal", step);
        }
    }

    @Test
    void skippedStepsLendTheirResultsToNoOthers() {
        Shmem.Program program = shmem -> {
            call(shmem, "journal", SET_UP);
            Checkpoint checkpoint = checkpoint(shmem);
            steps(shmem, checkpoint, checkpoint.restore().orElse(0), false);
        };
        assertThat(crashAfter(2, 3, program)).containsExactly(SET_UP, 0L, 1L, 2L);
        assertThat(crashAfter(2, 2, program)).containsExactly(2L);
        // Both of these runs have restored the same save.
        assertThat(crashAfter(3, 1, program)).containsExactly(3L);
        assertThat(crashAfter(4, 3, program)).containsExactly(4L);
        crashAfter = -1;
        Shmem.builder().pes(2).run(program);
        assertThat(folder.resolve("journal")).doesNotExist();
    }

    @Test
    void aFolderForEachStepKeepsAllResults() {
        Shmem.Program program = shmem -> {
            Checkpoint checkpoint = checkpoint(shmem);
            steps(shmem, checkpoint, checkpoint.restore().orElse(0), true);
        };
        assertThat(crashAfter(3, 3, program)).containsExactly(0L, 1L, 2L, 3L);
        assertThat(crashAfter(4, 2, program)).containsExactly(4L);
        assertThat(crashAfter(5, 1, program)).containsExactly(5L);
    }

    @Test
    void resultsOutlastAStepThatIsSavedAnewInEachRun() {
        Shmem.Program program = shmem -> {
            Checkpoint checkpoint = checkpoint(shmem);
            checkpoint.save(checkpoint.restore().orElse(0));
            var _ = shmem.world().tasks(1).journal(folder.resolve("journal")).collect(Boolean.class, _ -> ran.add(0L));
            throw new IOException("power cut");
        };
        assertThat(crashAfter(0, 2, program)).containsExactly(0L);
        assertThat(crashAfter(0, 3, program)).isEmpty();
        assertThat(crashAfter(0, 1, program)).isEmpty();
    }

    @Test
    void callsThatARestoreRepeatsGetNoLaterCallsResults() {
        Shmem.Program program = shmem -> {
            Checkpoint checkpoint = checkpoint(shmem);
            long first = checkpoint.restore().orElse(0);
            call(shmem, "journal", SET_UP);
            for (long step = first; step < 6; step++) {
                call(shmem, "journal", step);
                checkpoint.save(step);
            }
        };
        crashAfter(2, 3, program);
        assertThat(crashAfter(3, 2, program)).containsExactly(SET_UP, 1L, 2L, 3L);
    }

    @Test
    void aRunWithoutTheCheckpointGetsNoResultsOfARunWithIt() {
        Shmem.Program program = shmem -> {
            call(shmem, "journal", SET_UP);
            Checkpoint checkpoint = checkpoint(shmem);
            steps(shmem, checkpoint, checkpoint.restore().orElse(0), false);
        };
        Shmem.builder().pes(1).run(shmem -> checkpoint(shmem).save(4));
        assertThat(crashAfter(5, 3, program)).containsExactly(SET_UP, 4L, 5L);
        Shmem.builder().pes(1).run(shmem -> checkpoint(shmem).delete());
        assertThat(crashAfter(1, 2, program)).containsExactly(0L, 1L);
    }

    @Test
    void savesAloneChangeNothing() {
        Shmem.Program program = shmem -> {
            checkpoint(shmem).save(0);
            steps(shmem, checkpoint(shmem), 0, false);
        };
        crashAfter(2, 2, program);
        assertThat(crashAfter(3, 3, program)).containsExactly(3L);
    }
}
