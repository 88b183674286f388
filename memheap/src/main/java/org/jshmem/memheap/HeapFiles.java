package org.jshmem.memheap;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Quietly;

/**
 * Heap files while they have names, which is only during start-up. The owner holds a lock on its file, and the kernel
 * drops that when the owner dies, so an unlocked file is litter.
 */
public final class HeapFiles {
    private static final String PREFIX = "jshmem-heap-";

    /** Closing any descriptor of a file drops the whole process's lock, so a JVM never probes its own files. */
    private static final String OWN_PREFIX = PREFIX + randomName() + "-";

    record CreatedHeapFile(Path path, FileChannel channel) {}

    private HeapFiles() {}

    /** Deletes the heap files of PEs that were killed during start-up, and never those of a live job. */
    public static void sweep(Settings settings) {
        Path folder = HeapSettings.folder(settings);
        String[] names = folder.toFile().list();
        for (String name : names == null ? new String[0] : names) {
            if (name.startsWith(PREFIX) && !name.startsWith(OWN_PREFIX)) {
                deleteIfAbandoned(folder.resolve(name));
            }
        }
    }

    static CreatedHeapFile create(Path folder) throws IOException {
        FileAttribute<?>[] ownerOnly =
                folder.getFileSystem().supportedFileAttributeViews().contains("posix")
                        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE))}
                        : new FileAttribute<?>[0];
        while (true) {
            Path path = folder.resolve(OWN_PREFIX + randomName());
            FileChannel channel = FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), ownerOnly);
            try {
                // A byte beyond any heap: some systems' locks would keep peers out of the range.
                channel.lock(Long.MAX_VALUE - 1, 1, false);
            } catch (IOException e) {
                Quietly.close(channel);
                Quietly.delete(path);
                throw e;
            }
            // Another job's sweep may have come between the creation and the lock.
            if (Files.exists(path)) {
                return new CreatedHeapFile(path, channel);
            }
            channel.close();
        }
    }

    private static void deleteIfAbandoned(Path file) {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(file, READ, WRITE, NOFOLLOW_LINKS)) {
            if (channel.tryLock() != null) {
                Files.delete(file);
            }
        } catch (IOException | OverlappingFileLockException _) {
            // It is another user's, or another sweep has it.
        }
    }

    private static String randomName() {
        return Long.toHexString(ThreadLocalRandom.current().nextLong());
    }
}
