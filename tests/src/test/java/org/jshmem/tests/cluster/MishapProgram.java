package org.jshmem.tests.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;

/** One PE does what the first argument says while the others wait in a barrier. The second argument is its rank. */
public final class MishapProgram {
    private MishapProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            shmem.barrierAll();
            System.out.println(
                    "running " + shmem.myPe() + " " + ProcessHandle.current().pid());
            shmem.barrierAll();
            if (shmem.myPe() == Integer.parseInt(args[1])) {
                switch (args[0]) {
                    case "globalExit0" -> shmem.globalExit(0);
                    case "globalExit6" -> shmem.globalExit(6);
                    case "throw" -> throw new ArithmeticException("the first cause");
                    case "halt" -> Runtime.getRuntime().halt(9);
                    case "wait" -> {
                        while (!Files.deleteIfExists(Path.of("go"))) {
                            Thread.sleep(50);
                        }
                    }
                    default -> throw new IllegalArgumentException(args[0]);
                }
            }
            shmem.barrierAll();
        });
    }
}
