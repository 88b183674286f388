package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.launcher.node.StartupCache;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.SourceCompiler;

/** A typical use of the launcher, for {@link PrepareCommand} to record. */
final class CacheTrainingRun {
    /** How the names of the PEs' records start. */
    static final String PE_RECORD = "pe-";

    private static final String SOURCE = """
            import org.jshmem.*;

            void main() {
                Shmem.run(shmem -> {
                    for (int i = 0; i < shmem.nPes(); i++) IO.println("PE " + i + List.of(shmem.mallocLong(1)));
                });
            }
            """;

    private CacheTrainingRun() {}

    /** Takes a folder to work in. */
    static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        new SourceCompiler(Files.writeString(folder.resolve("App.java"), SOURCE), List.of())
                .compile(folder.resolve("classes"), false, List.of());

        List<String> words = new ArrayList<>(List.of("run", "-n", "2"));
        StartupCache.recording(folder.resolve(PE_RECORD + "%p")).forEach(flag -> words.add("-J" + flag));
        words.addAll(List.of("-cp", "" + Installation.launcher(), TrainingPe.class.getName()));
        System.exit(Jshmem.execute(words.toArray(String[]::new)));
    }

    /** A typical start of a PE. */
    static final class TrainingPe {
        private TrainingPe() {}

        static void main() {
            Shmem.run(shmem -> {
                SymmetricLongArray longs = shmem.mallocLong(2);
                SymmetricDoubleArray doubles = shmem.mallocDouble(2);
                int next = (shmem.myPe() + 1) % shmem.nPes();
                longs.put(0, longs.atomicFetchAdd(1, 1, next) + longs.get(0, next), next);
                doubles.put(0, new double[2], next);
                shmem.barrierAll();
                shmem.world().reduce(ReduceOp.SUM, doubles, doubles, 2);
                long total = shmem.world().reduce(ReduceOp.SUM, shmem.world().broadcastLong(1, 0));
                System.out.printf("%d %.1f %s%n", total, doubles.getLocal(0), shmem.transport(next));
                IO.println("PE " + shmem.myPe() + " of " + shmem.nPes());
                longs.free();
            });
        }
    }
}
