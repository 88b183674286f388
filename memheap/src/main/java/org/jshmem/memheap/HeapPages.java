package org.jshmem.memheap;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.Settings;

/**
 * The pages that a heap's folder gives. A tmpfs that is mounted with {@code huge=always} or {@code huge=within_size}
 * gives huge ones unasked, and counts as ordinary here.
 *
 * @param unit what the offset and length of a mapping must be multiples of; 1 where the JDK sees to that
 * @param reserved whether mapping the file reserves all of its pages, as on hugetlbfs, which cannot be written to
 * @param collapsed whether to ask the kernel to turn committed pages into huge ones
 */
record HeapPages(long unit, boolean reserved, boolean collapsed) {
    static final HeapPages ORDINARY = new HeapPages(1, false, false);

    private static final Path SHMEM_MODE = Path.of("/sys/kernel/mm/transparent_hugepage/shmem_enabled");

    static HeapPages of(Settings settings) {
        // Looking a file system up takes time, and the usual folders are never on hugetlbfs.
        if (settings.isSet(HeapSettings.DIR)) {
            try {
                FileStore store = Files.getFileStore(HeapSettings.folder(settings));
                if (store.type().equals("hugetlbfs")) {
                    return new HeapPages(store.getBlockSize(), true, false);
                }
            } catch (IOException _) {
                // Creating the heap's file says what is wrong with the folder.
            }
        }
        boolean wanted =
                switch (settings.get(HeapSettings.HUGE_PAGES)) {
                    case ON -> true;
                    case OFF -> false;
                    case AUTO -> isOffered(SHMEM_MODE);
                };
        // Without native access, the JVM would print a warning.
        return wanted && HeapPages.class.getModule().isNativeAccessEnabled() ? new HeapPages(1, false, true) : ORDINARY;
    }

    /** The kernel applies this mode to anonymous shared memory only, so files in /dev/shm must ask for themselves. */
    static boolean isOffered(Path mode) {
        try {
            return List.of("[always]", "[within_size]", "[advise]").stream().anyMatch(Files.readString(mode)::contains);
        } catch (IOException e) {
            return false;
        }
    }
}
