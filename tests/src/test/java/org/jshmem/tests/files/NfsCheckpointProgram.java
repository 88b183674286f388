package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.data.DistributedLongArray;

/** Jobs that restore and then save, on two NFS clients. PE 0 changes hosts from job to job, so its cache is out of date. */
final class NfsCheckpointProgram {
    private static final int JOBS = 4;

    private NfsCheckpointProgram() {}

    public static void main(String[] mounts) {
        for (int job = 0; job < JOBS; job++) {
            int number = job;
            Shmem.run(shmem -> {
                for (String mount : mounts) {
                    String host = "" + (shmem.myPe() + number) % 2;
                    runJob(shmem, Path.of(mount, host, "runs-" + Path.of(mount).getFileName(), "state"), number);
                }
            });
        }
    }

    /** The last job but one deletes the checkpoint, so the last starts afresh. */
    private static void runJob(Shmem shmem, Path folder, int job) {
        if (job == 0) {
            assertThat(folder).doesNotExist();
        }
        DistributedLongArray array = DistributedLongArray.create(shmem, 1000);
        Checkpoint checkpoint = shmem.checkpoint(folder).add("a", array);
        long first = checkpoint.restore().orElse(0);
        assertThat(first).isEqualTo(job == JOBS - 1 ? 0 : 2 * job);
        assertThat(array.sum()).isEqualTo(1000 * first);
        for (long step = first + 1; step <= first + 2; step++) {
            long value = step;
            array.fill(_ -> value);
            checkpoint.save(step);
        }
        if (job == JOBS - 2) {
            checkpoint.delete();
            assertThat(Path.of("/srv").resolve(folder.subpath(2, 4))).isEmptyDirectory();
        }
    }
}
