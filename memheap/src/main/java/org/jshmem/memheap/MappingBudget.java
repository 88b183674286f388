package org.jshmem.memheap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jshmem.mca.errors.Fault;

/**
 * Keeps segments and views from using up the mappings that Linux allows a process. The JVM aborts when it cannot map
 * memory for itself, so a share is left to it.
 */
final class MappingBudget {
    static final MappingBudget PROCESS = new MappingBudget(Path.of("/proc"));

    private static final long MAX_RESERVE = 8192;
    private static final long MIN_BATCH = 1024;

    private final Path proc;

    /** How many more mappings may be made before the next count. Counting reads a line for each, so it is rare. */
    private long granted;

    MappingBudget(Path proc) {
        this.proc = proc;
    }

    /** Allows one more mapping, or throws a Fault. */
    synchronized void take() {
        if (granted == 0) {
            granted = nextBatch();
        }
        granted--;
    }

    private long nextBatch() {
        long limit;
        long used;
        try (BufferedReader setting = open("sys/vm/max_map_count");
                BufferedReader maps = open("self/maps")) {
            limit = Long.parseLong(setting.readLine());
            used = maps.lines().count();
        } catch (IOException | UncheckedIOException | NumberFormatException _) {
            // This system does not tell its limit, or not now.
            return MIN_BATCH;
        }
        long left = limit - Math.min(limit / 8, MAX_RESERVE) - used;
        if (left <= 0) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot give another segment or view: each array's takes a memory mapping, and this process has "
                            + used + " of the " + limit + " that vm.max_map_count allows. The JVM needs the rest.\n"
                            + "Use slices of one large array, free arrays that are done, or raise vm.max_map_count.");
        }
        // Others in this process map memory too, so a batch takes only a part of what is left.
        return Math.min(left, Math.clamp(left / 2, MIN_BATCH, Math.max(MIN_BATCH, used / 8)));
    }

    private BufferedReader open(String name) throws IOException {
        return new BufferedReader(new FileReader(proc.resolve(name).toFile(), ISO_8859_1));
    }
}
