package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.Shmem;
import org.jshmem.Task;
import org.jshmem.Tasks;

/** Farms whose journal is on two NFS clients. PE 0 changes hosts from job to job, so its cache is out of date. */
final class NfsJournalProgram {
    private static final int TASKS = 20;

    private NfsJournalProgram() {}

    public static void main(String[] mounts) {
        for (String mount : mounts) {
            String name = "journal-" + Path.of(mount).getFileName();
            AtomicInteger ran = new AtomicInteger();
            // The first job fails in the first call, and the second in the second.
            assertThatThrownBy(() -> runJob(mount, name, 0, ran, TASKS / 2)).hasMessageContaining("enough");
            assertThatThrownBy(() -> runJob(mount, name, 1, ran, 3 * TASKS / 2)).hasMessageContaining("enough");
            runJob(mount, name, 0, ran, Integer.MAX_VALUE);
            assertThat(ran).hasValue(2 * TASKS);
            assertThat(Path.of("/srv", name)).doesNotExist();
        }
    }

    private static void runJob(String mount, String name, int shift, AtomicInteger ran, int limit) {
        Tasks.Function<Long> index = (Task task) -> {
            if (ran.get() >= limit) {
                throw new IOException("enough");
            }
            ran.incrementAndGet();
            Thread.sleep(20);
            return task.index();
        };
        Shmem.run(shmem -> {
            Path folder = Path.of(mount, "" + (shmem.myPe() + shift) % 2, name);
            assertThat(folder.resolve("absent")).doesNotExist();
            Tasks tasks = shmem.world().tasks(TASKS).journal(folder);
            assertThat(tasks.reduce(Long.class, index, Long::sum)).isEqualTo(TASKS * (TASKS - 1) / 2);
            List<Long> all = tasks.collect(Long.class, index);
            assertThat(all).hasSize(TASKS).isSorted().doesNotHaveDuplicates();
        });
    }
}
