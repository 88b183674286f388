package org.jshmem.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.checkpoint.BackgroundSync.STRIDE_BYTES;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class BackgroundSyncTest {
    private final IOException lost = new IOException("Input/output error");

    @Test
    void writingGoesOnDuringASyncAndOneMoreSyncFollows() throws IOException {
        InheritableThreadLocal<String> local = new InheritableThreadLocal<>();
        local.set("the writer");
        Semaphore disk = new Semaphore(0);
        List<String> syncedBy = new CopyOnWriteArrayList<>();
        BackgroundSync writeback = new BackgroundSync(() -> {
            disk.acquireUninterruptibly();
            syncedBy.add(local.get() == null ? "a helper" : local.get());
        });
        for (int i = 0; i < 3; i++) {
            writeback.wrote(STRIDE_BYTES);
        }
        disk.release(2);
        writeback.finish();
        assertThat(syncedBy).containsExactly("a helper", "the writer");
    }

    @Test
    void aHelpersErrorFailsTheFinish() throws IOException {
        BackgroundSync writeback = failingOnce();
        writeback.wrote(STRIDE_BYTES);
        assertThatThrownBy(writeback::finish).isSameAs(lost);
    }

    @Test
    void aHelpersErrorStopsTheWriting() {
        BackgroundSync writeback = failingOnce();
        assertThatThrownBy(() -> {
                    while (!Thread.interrupted()) {
                        writeback.wrote(STRIDE_BYTES);
                    }
                })
                .isSameAs(lost);
    }

    /** As the kernel does, this tells only the first sync of a lost write. */
    private BackgroundSync failingOnce() {
        AtomicBoolean told = new AtomicBoolean();
        return new BackgroundSync(() -> {
            if (!told.getAndSet(true)) {
                throw lost;
            }
        });
    }
}
