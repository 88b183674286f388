package org.jshmem.checkpoint;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.files.SharedFolders;

/**
 * Makes sure that what one host has written and synced has reached the others, before the last save is given up for it.
 * A mount that uploads whole files may report a sync long before the upload ends, or although it fails.
 */
record VisibilityCheck(CheckpointFolder folder, long save, Duration patience) {
    /** The PEs whose files one PE checks. Each file gets one checker, which is on another host if there is one. */
    static List<Integer> checkedBy(int rank, int pes, IntFunction<String> hostOf) {
        List<Integer> checked = new ArrayList<>();
        int pe = Math.floorMod(rank - 1, pes);
        String host = hostOf.apply(pe);
        boolean otherHost = !host.equals(hostOf.apply(rank));
        do {
            checked.add(pe);
            pe = Math.floorMod(pe - 1, pes);
        } while (otherHost && hostOf.apply(pe).equals(host));
        return checked;
    }

    void awaitPart(int pe, long bytes) throws IOException {
        Path file = folder.part(save, pe);
        await(file, () -> {
            SharedFolders.refresh(folder.subfolder(save));
            // Opening it makes an NFS client ask for its present size.
            try (FileChannel part = FileChannel.open(file)) {
                return part.size() == bytes ? file : null;
            } catch (NoSuchFileException _) {
                if (folder.subfolders().contains(folder.subfolder(save))) {
                    return null;
                }
                throw WriterFence.superseded();
            }
        });
    }

    void awaitManifest() throws IOException {
        await(
                folder.manifest(),
                () -> folder.committed().filter(found -> found.save() == save).orElse(null));
    }

    private void await(Path file, Polling.FileProbe<Object> arrived) throws IOException {
        if (Polling.until(patience, arrived) == null) {
            throw Fault.badInput("it does not see " + file + " as another PE wrote it. Use a file system that shows"
                    + " a closed file to all hosts at once, which a mount that uploads in the background does not.");
        }
    }
}
