package org.jshmem.tasks.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.values.KeyHash;

/**
 * The first line of a file of results, which says what call they belong to.
 *
 * @param call counts the calls that use the journal, from 1
 * @param method {@code reduce}, {@code collect} or {@code forEach}
 * @param type a hash of the description of the results' type
 * @param arguments a hash of the program's arguments
 */
public record JournalHeader(long call, String method, long count, long seed, long type, long arguments) {
    /** The longest first line that any version may have. */
    static final int MAX_BYTES = 256;

    private static final String MAGIC = "jshmem-journal";
    private static final String VERSION = "1";

    byte[] line() {
        return (text() + " " + checksum(text()) + "\n").getBytes(ISO_8859_1);
    }

    /** What each record starts with, so that it can be found and trusted even if this line is damaged. */
    long tag() {
        return KeyHash.of(text());
    }

    /**
     * Returns false if a file's first line is damaged, and true if it is this one.
     *
     * @throws Fault if it is whole, but another
     */
    boolean check(String line) {
        int end = line.lastIndexOf(' ');
        if (!line.startsWith(MAGIC + " ") || !line.substring(end + 1).equals(checksum(line.substring(0, end)))) {
            return false;
        }
        List<String> theirs = List.of(line.substring(0, end).split(" ", -1));
        List<String> ours = fields();
        if (theirs.size() != ours.size() || !theirs.get(1).equals(VERSION)) {
            throw Fault.badInput("it has format " + TextFile.excerpt(line.split(" ", -1)[1])
                    + ", and this release reads format " + VERSION + ". Use a later JSHMEM.");
        }
        for (int field = 2; field < ours.size(); field++) {
            if (!theirs.get(field).equals(ours.get(field))) {
                throw Fault.badInput("its results for call " + call + " were made "
                        + difference(field, TextFile.excerpt(theirs.get(field)), ours.get(field))
                        + ". Run the program as it was, or delete the folder or name another to start afresh.");
            }
        }
        return true;
    }

    private static String difference(int field, String theirs, String ours) {
        return switch (field) {
            case 2 -> "by call " + theirs;
            case 3 -> "by " + theirs + ", not by " + ours;
            case 4 -> "with a count of " + theirs + ", not " + ours;
            case 5 -> "with the seed " + theirs + ", not " + ours;
            case 6 -> "with another type of result";
            default -> "with other program arguments";
        };
    }

    private List<String> fields() {
        HexFormat hex = HexFormat.of();
        return List.of(
                MAGIC,
                VERSION,
                Long.toString(call),
                method,
                Long.toString(count),
                Long.toString(seed),
                hex.toHexDigits(type),
                hex.toHexDigits(arguments));
    }

    private String text() {
        return String.join(" ", fields());
    }

    private static String checksum(String text) {
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(ISO_8859_1));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
