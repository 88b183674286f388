package org.jshmem.mca.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.mca.errors.Log;

/** Makes the names in a folder visible to this host, and durable, on network file systems as on local ones. */
public final class SharedFolders {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private SharedFolders() {}

    /**
     * Call this before looking in a folder for what another host has just made, renamed or removed. An NFS client
     * remembers for up to a minute that a name was absent, but asks the server again once the folder has been opened.
     * The folder itself may be new too, or absent.
     */
    public static void refresh(Path folder) {
        Path absolute = folder.toAbsolutePath();
        Path parent = absolute.getParent();
        if (seemsAbsent(absolute) && parent != null) {
            refresh(parent);
            var _ = seemsAbsent(absolute);
        }
    }

    /** Forces a folder's names to the disk. Where the file system cannot do that, it warns once and goes on. */
    public static void sync(Path folder) throws IOException {
        FileChannel channel;
        try {
            channel = FileChannel.open(folder);
        } catch (IOException _) {
            // Windows cannot open a folder, and a parent may be closed to reading.
            return;
        }
        try (channel) {
            channel.force(true);
        } catch (IOException e) {
            // Java hides the error's number. But a failed write is reported to one sync, and a missing operation to
            // all.
            if (Thread.currentThread().isInterrupted() || canSync(folder)) {
                throw e;
            }
            if (!WARNED.getAndSet(true)) {
                Log.warn("The file system of " + folder + " does not sync folders (" + e.getMessage()
                        + "). The files are synced, but a power cut may undo the latest renames.");
            }
        }
    }

    private static boolean canSync(Path folder) {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** Opens the folder. Any other failure is left for the caller's own access to report. */
    private static boolean seemsAbsent(Path folder) {
        try (var _ = Files.newDirectoryStream(folder)) {
            return false;
        } catch (IOException e) {
            return e instanceof NoSuchFileException;
        }
    }
}
