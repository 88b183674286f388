package org.jshmem.tests.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;

/** A program that goes wrong in the way that its first argument names. PE 1 is the culprit. */
public final class FaultyProgram {
    private FaultyProgram() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "absent" -> {
                if (!"1".equals(System.getenv("JSHMEM_JOB_RANK"))) {
                    Shmem.run(Shmem::barrierAll);
                }
            }
            case "late" -> {
                while ("1".equals(System.getenv("JSHMEM_JOB_RANK")) && !Files.exists(Path.of(args[1]))) {
                    Thread.sleep(5);
                }
                Shmem.run(Shmem::barrierAll);
            }
            case "idle" -> {
                announce(Integer.parseInt(System.getenv("JSHMEM_JOB_RANK")));
                Thread.sleep(Long.MAX_VALUE);
            }
            case "no-finish" -> {
                Shmem shmem = Shmem.init();
                if (shmem.myPe() != 1) {
                    shmem.barrierAll();
                }
            }
            case "exit-after-finish" -> exitAfterFinish();
            default -> Shmem.run(shmem -> within(shmem, args));
        }
    }

    private static void within(Shmem shmem, String[] args) throws IOException, InterruptedException {
        shmem.barrierAll();
        announce(shmem.myPe());
        shmem.barrierAll();
        switch (args[0]) {
            case "until-file" -> {
                while (shmem.world().reduce(ReduceOp.MAX, Files.exists(Path.of(args[1])) ? 1L : 0L) == 0) {
                    Thread.sleep(5);
                }
            }
            case "all-exit" -> {
                if (shmem.myPe() == 1) {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> LockSupport.parkNanos(1_000_000_000)));
                } else {
                    Thread.sleep(100);
                }
                System.exit(3);
            }
            case "sizes" -> shmem.mallocLong(shmem.myPe() == 1 ? 200 : 100);
            case "global-exit" -> {
                if (shmem.myPe() == 0) {
                    shmem.globalExit(Integer.parseInt(args[1]));
                }
            }
            default -> {
                if (shmem.myPe() == 1) {
                    misbehave(shmem, args);
                }
            }
        }
        shmem.barrierAll();
    }

    private static void misbehave(Shmem shmem, String[] args) throws IOException, InterruptedException {
        switch (args[0]) {
            case "throw" -> throw new IllegalStateException("the culprit's own words");
            case "exit" -> {
                System.out.print("last words");
                System.out.flush();
                System.exit(42);
            }
            case "halt" -> Runtime.getRuntime().halt(3);
            case "hoard" -> {
                List<long[]> hoard = new ArrayList<>();
                while (hoard.size() < Integer.MAX_VALUE) {
                    hoard.add(new long[1 << 16]);
                }
            }
            case "calls" -> shmem.world().reduce(ReduceOp.SUM, 1L);
            case "sleep" -> Thread.sleep(Long.MAX_VALUE);
            case "fail-twice" -> {
                Path marks = Path.of(args[1]);
                if (Files.size(Files.writeString(marks, Files.readString(marks) + "x")) <= 2) {
                    Runtime.getRuntime().halt(3);
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void exitAfterFinish() throws InterruptedException {
        Shmem shmem = Shmem.init();
        int me = shmem.myPe();
        shmem.finish();
        if (me == 1) {
            System.exit(42);
        }
        // Longer than the launcher would spare the PEs of a failed job.
        Thread.sleep(2000);
        System.out.println("results written");
    }

    static void announce(int rank) {
        System.out.println("ready " + rank + " " + ProcessHandle.current().pid());
    }
}
