package org.jshmem.memheap;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;

/** The settings of this module. */
public final class HeapSettings implements SettingGroup {
    /** When to ask for huge pages. */
    public enum HugePageUse {
        AUTO,
        ON,
        OFF
    }

    static final long MIN_POOL_BYTES = 1L << 20;

    public static final Setting<Path> DIR = Setting.of(
            "memheap_dir",
            "",
            Path::of,
            "The folder for heap files. Empty means /dev/shm, or the temporary folder where there is none.");
    public static final Setting<SymmetricSize> SYMMETRIC_SIZE = Setting.of(
                    "shmem_symmetric_size",
                    "",
                    SymmetricSize::parse,
                    "The most symmetric memory per PE, such as 1.5G or 1e9. Empty means an equal share of the host's memory.")
            .alsoFrom("SHMEM_SYMMETRIC_SIZE", "SMA_SYMMETRIC_SIZE")
            .sameOnAllPes();
    public static final Setting<Long> POOL_SIZE = Setting.size(
                    "memheap_pool_size",
                    "1g",
                    MIN_POOL_BYTES,
                    1L << 40,
                    "The most memory per PE for the state and scratch space of teams. Only what is used is committed.")
            .sameOnAllPes();
    public static final Setting<HugePageUse> HUGE_PAGES = Setting.choice(
            "memheap_huge_pages",
            HugePageUse.AUTO,
            "Whether to ask Linux for huge pages for symmetric memory: on, off, or auto (where shmem_enabled offers them).");

    public HeapSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(DIR, SYMMETRIC_SIZE, POOL_SIZE, HUGE_PAGES);
    }

    static Path folder(Settings settings) {
        if (!settings.text(DIR).isEmpty()) {
            return settings.get(DIR).toAbsolutePath();
        }
        Path shm = Path.of("/dev/shm");
        return Files.isWritable(shm) ? shm : Path.of(System.getProperty("java.io.tmpdir", "."));
    }
}
