package org.jshmem.tests.faults;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.Team;

/** PEs 0 and 2 share two teams, and each starts on a different one. The argument says who makes the missing call. */
final class TwoTeamsProgram {
    private TwoTeamsProgram() {}

    public static void main(String[] args) {
        Executor other = executor(args[0]);
        Shmem.run(shmem -> {
            Team a = shmem.world().splitStrided(0, 2, 2).orElse(null);
            Team b = shmem.world().splitStrided(0, 2, 2).orElse(null);
            if (a == null) {
                return;
            }
            Team first = shmem.myPe() == 0 ? a : b;
            Team second = shmem.myPe() == 0 ? b : a;
            if (args[0].equals("callback")) {
                // PE 2 comes late to the call whose callback will make PE 0's missing one.
                Thread.sleep(shmem.myPe() == 2 ? 500 : 0);
                CompletableFuture<Void> late = a.barrierAsync();
                if (shmem.myPe() == 0) {
                    late = late.thenRun(() -> barrierLater(second));
                }
                first.barrier();
                if (shmem.myPe() == 2) {
                    second.barrier();
                }
                late.join();
            } else if (other == null) {
                // An asynchronous call that is over, and its idle thread, do not hide the deadlock.
                a.barrierAsync().join();
                // The later PE sees the deadlock first, and must not overtake the other on its way out.
                Thread.sleep(args[0].equals("nobody, late " + shmem.myPe()) ? 100 : 0);
                assertThatThrownBy(first::barrier)
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll(
                                "two teams", "PE 0 calls barrier()", "PE 2 calls barrier()", "PEs 0,2");
            } else {
                CompletableFuture<Void> late = CompletableFuture.runAsync(() -> barrierLater(second), other);
                first.barrier();
                late.join();
            }
            IO.println(a.reduce(ReduceOp.SUM, 1) + b.reduce(ReduceOp.SUM, 1));
        });
    }

    private static void barrierLater(Team team) {
        LockSupport.parkNanos(SECONDS.toNanos(4));
        team.barrier();
    }

    private static Executor executor(String kind) {
        return switch (kind) {
            case "common pool" -> ForkJoinPool.commonPool();
            case "virtual thread" -> Thread.ofVirtual().inheritInheritableThreadLocals(false)::start;
            case "thread named like ours" -> task -> new Thread(task, "jshmem-worker").start();
            case "earlier pool" -> {
                ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(
                        2, Thread.ofPlatform().daemon().factory());
                assertThat(pool.prestartAllCoreThreads()).isEqualTo(2);
                yield pool;
            }
            default -> null;
        };
    }
}
