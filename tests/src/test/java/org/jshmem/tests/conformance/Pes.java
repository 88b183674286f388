package org.jshmem.tests.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import org.jshmem.Shmem;

/** A PE's neighbours in a ring, and its threads. */
public final class Pes {
    private Pes() {}

    public static int next(Shmem shmem) {
        return (shmem.myPe() + 1) % shmem.nPes();
    }

    public static int previous(Shmem shmem) {
        return Math.floorMod(shmem.myPe() - 1, shmem.nPes());
    }

    /** Starts a task on a thread of its own. */
    public static <T> FutureTask<T> start(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        Thread.ofPlatform().daemon().start(future);
        return future;
    }

    /** Runs the body on several threads at once, platform and virtual in turn, and passes on their failures. */
    public static void inThreads(int count, IntConsumer body) throws InterruptedException, ExecutionException {
        List<FutureTask<Boolean>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            tasks.add(new FutureTask<>(() -> body.accept(index), true));
            (i % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual()).start(tasks.getLast());
        }
        for (FutureTask<Boolean> task : tasks) {
            task.get();
        }
    }
}
