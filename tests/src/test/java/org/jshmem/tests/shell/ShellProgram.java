package org.jshmem.tests.shell;

import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Executors;
import org.jshmem.HeapExhaustedException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** The program of this package's jobs. Its first argument says what it does. */
public final class ShellProgram {
    static final int LINES = 5000;

    private record GarbageChain(GarbageChain next) {}

    private static GarbageChain kept;

    private ShellProgram() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "spawn" -> spawn(args[1]);
            case "flood" -> {
                String text = ("x".repeat(99) + "\n").repeat(LINES);
                System.out.print(text);
                System.err.print(text);
                System.out.println("read " + System.in.readAllBytes().length);
            }
            case "ask" -> {
                System.out.println("asking");
                System.out.println("heard " + IO.readln());
            }
            case "describe" ->
                System.out.println("heap=" + (Runtime.getRuntime().maxMemory() >> 20) + " cpus="
                        + Runtime.getRuntime().availableProcessors() + " locale=" + Locale.getDefault() + " encoding="
                        + System.getProperty("native.encoding") + " info=" + System.getenv("SHMEM_INFO") + " debug="
                        + System.getenv("SHMEM_DEBUG") + " colour=" + System.getProperty("my.colour"));
            case "ring" -> Shmem.run(ShellProgram::ring);
            case "linger" ->
                Shmem.run(shmem -> {
                    if (shmem.myPe() == 1) {
                        Executors.newFixedThreadPool(1, task -> new Thread(task, "forgotten"))
                                .execute(() -> {});
                    }
                });
            case "fill-in-run" -> Shmem.run(ShellProgram::fill);
            case "fill-after-init" -> fill(Shmem.init());
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** Leaves a child, and a daemon with no parent, session or variables of ours that ignores SIGTERM. */
    private static void spawn(String ending) throws IOException, InterruptedException {
        Process child = new ProcessBuilder("sleep", "100").start();
        Process parent =
                new ProcessBuilder("sh", "-c", "trap '' TERM; env -i setsid sleep 100 >/dev/null & echo $!").start();
        String daemon = parent.inputReader().readLine();
        parent.waitFor();
        System.out.println("started " + child.pid() + "\nstarted " + daemon);
        switch (ending) {
            case "return" -> {}
            case "halt" -> Runtime.getRuntime().halt(3);
            default -> Thread.sleep(100_000);
        }
    }

    private static void ring(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(100_000);
        array.put(99_999, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
        shmem.barrierAll();
        System.out.println("got " + array.getLocal(99_999));
        try {
            shmem.mallocLong(1L << 40);
        } catch (HeapExhaustedException e) {
            System.err.println(e.getMessage());
        }
    }

    private static void fill(Shmem shmem) {
        shmem.barrierAll();
        while (shmem.myPe() == 1) {
            kept = new GarbageChain(kept);
        }
        shmem.barrierAll();
    }
}
