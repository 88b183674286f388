package org.jshmem;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jshmem.runtime.PeRuntime;

/** A job of threads over shared memory that stays open, so that a test's own threads can act as its PEs. */
public final class OpenJob implements AutoCloseable {
    private static final Executor NEW_THREAD =
            task -> Thread.ofPlatform().daemon().start(task);

    private final List<CompletableFuture<Shmem>> pes;
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private final CompletableFuture<Void> job;

    public OpenJob(int size) {
        pes = Stream.generate(CompletableFuture<Shmem>::new).limit(size).toList();
        Shmem.Builder builder = Shmem.builder().pes(size).set("spml", "shm");
        job = CompletableFuture.runAsync(
                () -> builder.run(shmem -> {
                    pes.get(shmem.myPe()).complete(shmem);
                    closing.join();
                }),
                NEW_THREAD);
    }

    public Shmem pe(int pe) {
        CompletableFuture.anyOf(pes.get(pe), job).join();
        return pes.get(pe).join();
    }

    public PeRuntime runtime(int pe) {
        return pe(pe).pe;
    }

    public List<SymmetricLongArray> newArray(long length) {
        return onAll(shmem -> shmem.mallocLong(length));
    }

    public <M> List<Mailbox<M>> newMailbox(Class<M> type) {
        return onAll(shmem -> shmem.world().newMailbox(type));
    }

    /** Makes a collective call, and returns each PE's result. A static initializer's own lambda would deadlock. */
    public <T> List<T> onAll(Function<Shmem, T> call) {
        pe(0);
        List<CompletableFuture<T>> results =
                pes.stream().map(pe -> pe.thenApplyAsync(call, NEW_THREAD)).toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public void close() {
        closing.complete(null);
        job.join();
    }
}
