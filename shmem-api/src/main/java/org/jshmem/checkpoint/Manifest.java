package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32C;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/**
 * The record that makes a save count.
 *
 * <pre>
 * jshmem-checkpoint 1
 * save 5f0c9a41d2e7b683
 * step 40
 * pes 3
 * array double 1000 NAME     (one line per array; the name is URL-encoded)
 * crc32c 1a2b3c4d            (of the lines above, each ended by LF)
 * </pre>
 *
 * @param save a random number that names the save's folder, and stands in each of its files
 */
public record Manifest(long save, long step, int pes, List<SavedArrayShape> arrays) {
    public static final int MAX_ARRAYS = 1000;

    static final int VERSION = 1;
    static final int MAX_BYTES = 4 << 20;

    private static final Pattern FIRST_LINE = Pattern.compile("jshmem-checkpoint (\\d{1,9})");
    private static final int FIRST_ARRAY_LINE = 4;
    private static final int MAX_LINES = FIRST_ARRAY_LINE + MAX_ARRAYS + 1;

    /** The inverse of {@link #text}. */
    public static Manifest parse(TextFile file) {
        List<String> lines = StreamSupport.stream(file.lines().spliterator(), false)
                .limit(MAX_LINES + 1)
                .map(TextFile.TextLine::text)
                .toList();
        Matcher first = FIRST_LINE.matcher(lines.isEmpty() ? "" : lines.getFirst());
        if (!first.matches()) {
            throw DamagedFile.of(file.name(), "it does not start with 'jshmem-checkpoint' and a version");
        }
        if (Integer.parseInt(first.group(1)) != VERSION) {
            throw Fault.badInput(
                    file.name() + " has format version " + first.group(1) + ", and this release reads version "
                            + VERSION + ". Use the release that wrote it, or a later one.");
        }
        if (lines.size() > MAX_LINES) {
            throw DamagedFile.of(file.name(), "it has more lines than " + MAX_ARRAYS + " arrays take");
        }
        List<String> body = lines.subList(0, lines.size() - 1);
        if (!lines.getLast().equals(checksumLine(String.join("\n", body) + "\n"))) {
            throw DamagedFile.of(file.name(), "its checksum is wrong");
        }
        try {
            return new Manifest(
                    HexFormat.fromHexDigitsToLong(value(body.get(1), "save")),
                    Long.parseLong(value(body.get(2), "step")),
                    Integer.parseInt(value(body.get(3), "pes")),
                    body.stream().skip(FIRST_ARRAY_LINE).map(Manifest::shape).toList());
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw DamagedFile.of(file.name(), "a line is missing or malformed");
        }
    }

    public String text() {
        String body = "jshmem-checkpoint " + VERSION + "\nsave "
                + HexFormat.of().toHexDigits(save) + "\nstep " + step + "\npes " + pes + "\n" + arrayLines(arrays);
        return body + checksumLine(body) + "\n";
    }

    /** A number that differs between PEs that give different steps or have added different arrays. */
    public long fingerprint() {
        return checksum(step + "\n" + arrayLines(arrays));
    }

    /** The first of these arrays that is not the other's, in words; nothing if both have the same. */
    public String arrayUnlike(Manifest other) {
        int at = Arrays.mismatch(arrays.toArray(), other.arrays.toArray());
        if (at < 0) {
            return "";
        }
        return at == arrays.size()
                ? " with " + at + (at == 1 ? " array" : " arrays")
                : " with " + arrays.get(at).declaration() + " '"
                        + arrays.get(at).name() + "' as array " + (at + 1) + " of " + arrays.size();
    }

    /** Requires a job to have the PE count and the arrays, in any order, that were saved. */
    public void requireFits(int jobPes, List<SavedArrayShape> added) {
        if (jobPes != pes) {
            throw Fault.badInput("it was saved by " + pes + " PEs, but this job has " + jobPes + ". Run on " + pes
                    + " PEs, or use another folder to start afresh.");
        }
        Map<String, SavedArrayShape> unclaimed = new LinkedHashMap<>();
        arrays.forEach(saved -> unclaimed.put(saved.name(), saved));
        for (SavedArrayShape shape : added) {
            SavedArrayShape saved = unclaimed.remove(shape.name());
            if (saved == null) {
                throw misfit("it has no array '" + shape.name() + "'; its arrays are "
                        + arrays.stream().map(SavedArrayShape::name).toList());
            }
            if (!saved.equals(shape)) {
                throw misfit("array '" + shape.name() + "' was saved as " + saved.declaration() + ", but is now "
                        + shape.declaration());
            }
        }
        if (!unclaimed.isEmpty()) {
            throw misfit("it also holds " + unclaimed.keySet() + ", which this job has not added");
        }
    }

    private static Fault misfit(String difference) {
        return Fault.badInput(difference + ". Add the arrays that were saved, or use another folder to start afresh.");
    }

    private static String arrayLines(List<SavedArrayShape> arrays) {
        return arrays.stream()
                .map(shape -> "array " + ValueFormats.name(shape.type()) + " " + shape.length() + " "
                        + URLEncoder.encode(shape.name(), UTF_8) + "\n")
                .collect(Collectors.joining());
    }

    private static SavedArrayShape shape(String line) {
        String[] words = value(line, "array").split(" ", 4);
        return new SavedArrayShape(
                URLDecoder.decode(words[2], UTF_8),
                ValueFormats.choice(words[0], ElementType.class),
                Long.parseLong(words[1]));
    }

    private static String value(String line, String key) {
        if (!line.startsWith(key + " ")) {
            throw new IllegalArgumentException(key);
        }
        return line.substring(key.length() + 1);
    }

    private static String checksumLine(String body) {
        return "crc32c " + HexFormat.of().toHexDigits((int) checksum(body));
    }

    private static long checksum(String text) {
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(UTF_8));
        return crc.getValue();
    }
}
