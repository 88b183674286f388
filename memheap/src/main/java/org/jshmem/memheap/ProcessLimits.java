package org.jshmem.memheap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Settings;
import org.jshmem.mca.text.ValueFormats;

/**
 * The soft limits that {@code ulimit} sets, which a process hands on to its children. Each is {@link #NONE} if unset or
 * unknown.
 *
 * @param addressSpace {@code -v}, in bytes
 * @param data {@code -d}, in bytes; it counts the Java heap and not the symmetric one
 * @param fileSize {@code -f}, in bytes
 * @param threads {@code -u}, for all of the user's processes together
 */
public record ProcessLimits(long addressSpace, long data, long fileSize, long threads) {
    public static final long NONE = Long.MAX_VALUE;

    /** Heaps get a quarter of the address space. The rest is for the JVM, and for the second mappings of segments. */
    private static final int HEAPS_DIVISOR = 4;

    private static final int POOL_DIVISOR = 4;

    public static ProcessLimits current() {
        List<String> lines = lines();
        return new ProcessLimits(
                soft(lines, "Max address space"),
                soft(lines, "Max data size"),
                soft(lines, "Max file size"),
                soft(lines, "Max processes"));
    }

    /** This process's {@code -l}, in bytes. */
    public static long lockedMemory() {
        return soft(lines(), "Max locked memory");
    }

    /** How large a heap file may be, where a process maps those of all PEs on its host. */
    public long heapFileBytes(int pesOnHost) {
        return Math.min(fileSize, addressSpace == NONE ? NONE : addressSpace / HEAPS_DIVISOR / pesOnHost);
    }

    /**
     * The setting that shrinks the pool to suit such a file, or none if it fits or the user has chosen. The pool's size
     * decides every symmetric offset, so whoever starts a job must give this to all of its PEs.
     */
    public static Map<String, String> poolSetting(Settings settings, long heapFileBytes) {
        long bytes = Math.max(HeapSettings.MIN_POOL_BYTES, Long.highestOneBit(heapFileBytes / POOL_DIVISOR));
        return settings.isSet(HeapSettings.POOL_SIZE) || bytes >= settings.get(HeapSettings.POOL_SIZE)
                ? Map.of()
                : Map.of(HeapSettings.POOL_SIZE.name(), Long.toString(bytes));
    }

    /** Sentences for a message about a heap that is too small or cannot be made; empty without limits. */
    String advice() {
        return advice("-v", addressSpace) + advice("-f", fileSize);
    }

    private static String advice(String option, long bytes) {
        return bytes == NONE ? "" : " 'ulimit " + option + "' allows only " + ValueFormats.bytes(bytes) + " here.";
    }

    private static List<String> lines() {
        try {
            return Files.readAllLines(Path.of("/proc/self/limits"));
        } catch (IOException e) {
            return List.of();
        }
    }

    private static long soft(List<String> lines, String name) {
        for (String line : lines) {
            if (line.startsWith(name)) {
                String value = line.substring(name.length()).strip().split(" ", 2)[0];
                return value.equals("unlimited") || value.length() > 18 ? NONE : Long.parseLong(value);
            }
        }
        return NONE;
    }
}
