package org.jshmem.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer of an earlier attempt stops between two of its steps, and goes on between two of its successor's. */
class FolderWriterTest {
    private static final int STEPS = 4;

    @TempDir
    Path root;

    private final Map<AttemptId, FolderLocks> jobs = new HashMap<>();

    @AfterEach
    void endJobs() {
        jobs.values().forEach(FolderLocks::releaseAll);
    }

    @Test
    void inAnyOrderOfTheirStepsTheSuccessorsSaveCounts() throws IOException {
        for (int stop = 0; stop <= STEPS; stop++) {
            for (int wake = 0; wake <= STEPS; wake++) {
                CheckpointFolder folder = new CheckpointFolder(root.resolve(stop + "-" + wake));
                run(steps(folder, 0, 1));
                List<CheckpointSteps.CheckpointStep> survivor = steps(folder, 0, 2);
                List<CheckpointSteps.CheckpointStep> successor = steps(folder, 1, 3);
                run(survivor.subList(0, stop));
                new FolderWriter(folder, job(7, 1), 0).beginRestore();
                long restored = committed(folder);

                run(successor.subList(0, wake));
                try {
                    run(survivor.subList(stop, STEPS));
                    assertThat(stop).as("the steps before its commit fail").isGreaterThan(2);
                } catch (Fault | NoSuchFileException _) {
                    assertThat(stop).isLessThan(3);
                }
                assertThatThrownBy(new FolderWriter(folder, job(7, 0), 4)::delete)
                        .isInstanceOf(Fault.class);
                assertThat(committed(folder)).isEqualTo(wake > 2 ? 3 : restored);
                run(successor.subList(wake, STEPS));
                assertThat(committed(folder)).isEqualTo(3);
            }
        }
    }

    @Test
    void aFirstSaveThatIsKilledBeforeItsCommitIsNoCheckpoint() throws IOException {
        CheckpointFolder folder = new CheckpointFolder(root);
        run(steps(folder, 0, 1).subList(0, 2));
        assertThat(new FolderWriter(folder, job(7, 1), 0).beginRestore()).isEmpty();
        run(steps(folder, 1, 2));
        assertThat(folder.subfolders()).containsExactly(folder.subfolder(2));
    }

    @Test
    void aDeleteOrAnotherRunLeavesNoMarker() throws IOException {
        CheckpointFolder folder = new CheckpointFolder(root);
        run(steps(folder, 1, 1));
        try (FolderWriter writer = new FolderWriter(folder, job(7, 2), 2)) {
            writer.delete();
        }
        assertThat(root).isEmptyDirectory();
        run(steps(folder, 2, 3));
        endJobs();
        try (FolderWriter writer = new FolderWriter(folder, job(8, 0), 4)) {
            writer.beginSave();
        }
        assertThat(root).isDirectoryNotContaining("glob:**/jshmem.attempt*");
    }

    private List<CheckpointSteps.CheckpointStep> steps(CheckpointFolder folder, int restarts, long save) {
        FolderWriter writer = new FolderWriter(folder, job(7, restarts), save);
        return List.of(
                writer::beginSave,
                () -> Files.createFile(folder.part(save, 0)),
                () -> writer.commit(new Manifest(
                        Manifest.VERSION, save, 0, 1, RunParameters.ofThisRun(save, Map.of()), List.of(), List.of())),
                () -> {
                    writer.removeEarlierSaves();
                    writer.close();
                });
    }

    private FolderLocks job(long run, int restarts) {
        return jobs.computeIfAbsent(new AttemptId(run, restarts), FolderLocks::new);
    }

    private static void run(List<CheckpointSteps.CheckpointStep> steps) throws IOException {
        for (CheckpointSteps.CheckpointStep step : steps) {
            step.run();
        }
    }

    private static long committed(CheckpointFolder folder) {
        long save = folder.committed().orElseThrow().save();
        assertThat(folder.part(save, 0)).exists();
        return save;
    }
}
