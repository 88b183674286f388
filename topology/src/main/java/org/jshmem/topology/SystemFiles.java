package org.jshmem.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;

/**
 * Reads /sys and /proc, or a copy of them. Kernels differ in what they offer, so a file that is absent, unreadable or
 * malformed reads as empty.
 *
 * <p>Every PE runs this at start-up. It and its callers on that path therefore avoid lambdas, streams and regular
 * expressions, each of which takes longer to load than all of the reading takes.
 */
public record SystemFiles(File root) {
    public static final SystemFiles LIVE = new SystemFiles(new File("/"));

    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_DIGITS = 18;

    boolean exists(String path) {
        return new File(root, path).exists();
    }

    /** The first megabyte, stripped. */
    public String text(String path) {
        File file = new File(root, path);
        if (!file.isFile()) {
            return "";
        }
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(MAX_BYTES), UTF_8).trim();
        } catch (IOException e) {
            return "";
        }
    }

    /** The number that a file starts with, or -1. */
    long number(String path) {
        return leadingNumber(text(path));
    }

    CpuSet list(String path) {
        return parseList(text(path));
    }

    /** A set that the kernel offers as a mask and, in later versions, as a list. */
    CpuSet set(String listPath, String maskPath) {
        CpuSet set = list(listPath);
        return set.isEmpty() ? mask(maskPath) : set;
    }

    /** The same for a set whose two forms can disagree. The mask is then right, as hwloc has it. */
    CpuSet maskOrList(String maskPath, String listPath) {
        CpuSet set = mask(maskPath);
        return set.isEmpty() ? list(listPath) : set;
    }

    private CpuSet mask(String path) {
        String mask = text(path);
        try {
            return mask.isEmpty() ? CpuSet.EMPTY : CpuSet.parseMask(mask);
        } catch (NumberFormatException e) {
            return CpuSet.EMPTY;
        }
    }

    /** A folder's device and inode. Unlike a cgroup's path, they are the same from inside every container. */
    String identity(String folder) {
        try {
            return String.valueOf(Files.readAttributes(new File(root, folder).toPath(), BasicFileAttributes.class)
                    .fileKey());
        } catch (IOException | InvalidPathException e) {
            return "";
        }
    }

    /** A folder's entries, sorted. */
    public List<String> names(String folder) {
        String[] names = new File(root, folder).list();
        if (names == null) {
            return List.of();
        }
        Arrays.sort(names);
        return List.of(names);
    }

    /** The numbers of entries such as cpu0 and cpu1 in a folder. */
    CpuSet numbered(String folder, String prefix) {
        List<String> names = names(folder);
        int[] numbers = new int[names.size()];
        int count = 0;
        for (String name : names) {
            long number = name.startsWith(prefix) ? leadingNumber(name.substring(prefix.length())) : -1;
            if (number >= 0 && number < CpuSet.LIMIT) {
                numbers[count++] = (int) number;
            }
        }
        return CpuSet.of(Arrays.copyOf(numbers, count));
    }

    /** What follows {@code key} and any colon on the first line that starts with that key, or nothing. */
    public static String field(String text, String key) {
        for (String line : text.split("\n")) {
            if (line.startsWith(key)) {
                String rest = line.substring(key.length());
                if (rest.trim().startsWith(":")) {
                    return rest.trim().substring(1).trim();
                }
                if (rest.startsWith(" ") && leadingNumber(rest.trim()) >= 0) {
                    return rest.trim();
                }
            }
        }
        return "";
    }

    static CpuSet parseList(String text) {
        try {
            return CpuSet.parse(text);
        } catch (IllegalArgumentException e) {
            return CpuSet.EMPTY;
        }
    }

    /** The number that text starts with, or -1. "No limit" is written as one of 19 digits, and is -1 too. */
    static long leadingNumber(String text) {
        int end = 0;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end == 0 || end > MAX_DIGITS ? -1 : Long.parseLong(text, 0, end, 10);
    }
}
