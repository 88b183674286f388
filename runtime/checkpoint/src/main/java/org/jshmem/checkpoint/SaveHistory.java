package org.jshmem.checkpoint;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The saves that a job has made and restored, which tell a journal of tasks where the program stands. Each save has a
 * random number, so a sum of such numbers names a set of saves. Thread-safe.
 */
public final class SaveHistory {
    private final Map<Path, Long> latestByFolder = new HashMap<>();
    private long restored;

    /** Names the saves that this job has restored so far. It is 0 if there are none. */
    public synchronized long restored() {
        return restored;
    }

    /** What {@link #restored} would be in a later job that restored each folder's latest save. */
    public synchronized long latest() {
        return latestByFolder.values().stream().mapToLong(Long::longValue).sum();
    }

    synchronized void noteSave(Path folder, long save) {
        latestByFolder.put(folder, save);
    }

    synchronized void noteRestore(Path folder, long save) {
        latestByFolder.put(folder, save);
        restored += save;
    }
}
