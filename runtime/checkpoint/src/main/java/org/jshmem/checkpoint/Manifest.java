package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32C;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.values.KeyHash;

/**
 * The record that makes a save count. Version 2 has no arguments and no required values, and version 1 has
 * nothing but symmetric arrays.
 *
 * <pre>
 * jshmem-checkpoint 3
 * save 5f0c9a41d2e7b683
 * step 40
 * pes 3
 * arguments 07d1c0de5a11ab1e
 * require NAME=VALUE         (one line per required value)
 * array double 1000 NAME     (one line per entry: see SavedEntry)
 * part 0 500 81920 2         (one line per PE, unless there would be no numbers on it)
 * crc32c 1a2b3c4d            (of the lines above, each ended by LF)
 * </pre>
 *
 * @param save a random number that names the save's folder, and stands in each of its files
 * @param parameters what the state was computed from
 * @param parts by PE, what each entry in turn says about its share of that PE's file
 */
public record Manifest(
        int version,
        long save,
        long step,
        int pes,
        RunParameters parameters,
        List<SavedEntry> entries,
        List<long[]> parts) {
    public static final int MAX_ENTRIES = 1000;

    static final int VERSION = 3;
    static final int MAX_BYTES = 4 << 20;

    private static final Pattern FIRST_LINE = Pattern.compile("jshmem-checkpoint (\\d{1,9})");
    private static final int HEADER_LINES = 4;
    private static final int MAX_PARTS = 100_000;
    private static final int MAX_LINES = HEADER_LINES + 1 + RunParameters.MAX_REQUIRED + MAX_ENTRIES + MAX_PARTS + 1;

    /** The inverse of {@link #text}. */
    static Manifest parse(TextFile file) {
        List<String> lines = StreamSupport.stream(file.lines().spliterator(), false)
                .limit(MAX_LINES + 1)
                .map(TextFile.TextLine::text)
                .toList();
        Matcher first = FIRST_LINE.matcher(lines.isEmpty() ? "" : lines.getFirst());
        if (!first.matches()) {
            throw DamagedFile.of(file.name(), "it does not start with 'jshmem-checkpoint' and a version");
        }
        int version = Integer.parseInt(first.group(1));
        if (version < 1 || version > VERSION) {
            throw Fault.badInput(
                    file.name() + " has format version " + version + ", and this release reads versions 1 to " + VERSION
                            + ". Use the release that wrote it, or a later one.");
        }
        if (lines.size() > MAX_LINES) {
            throw DamagedFile.of(
                    file.name(), "it has more lines than " + MAX_ENTRIES + " entries and " + MAX_PARTS + " PEs take");
        }
        List<String> body = lines.subList(0, lines.size() - 1);
        if (!lines.getLast().equals(checksumLine(String.join("\n", body) + "\n"))) {
            throw DamagedFile.of(file.name(), "its checksum is wrong");
        }
        try {
            return parseBody(version, body);
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw DamagedFile.of(file.name(), "a line is missing or malformed");
        }
    }

    String text() {
        StringBuilder body = new StringBuilder("jshmem-checkpoint " + version + "\nsave "
                + HexFormat.of().toHexDigits(save) + "\nstep " + step + "\npes " + pes + "\n");
        parameters.lines().forEach(line -> body.append(line).append('\n'));
        entries.forEach(entry -> body.append(entry.line()).append('\n'));
        for (long[] numbers : parts) {
            body.append("part");
            LongStream.of(numbers).forEach(number -> body.append(' ').append(number));
            body.append('\n');
        }
        return body + checksumLine(body.toString()) + "\n";
    }

    /** Refuses a save that no restore could read. */
    void requireWithinLimits() {
        if (text().length() > MAX_BYTES || parts.size() > MAX_PARTS) {
            throw Fault.badInput("its manifest would be over the limit of " + ValueFormats.bytes(MAX_BYTES) + " or "
                    + MAX_PARTS + " PEs. Spread the entries over several checkpoints.");
        }
    }

    /** A number that differs between PEs that give different steps, entries or required values. */
    long fingerprint() {
        return KeyHash.of(text());
    }

    /** The first of these entries that is not the other's, in words; nothing if both have the same. */
    String entryUnlike(Manifest other) {
        int at = Arrays.mismatch(entries.toArray(), other.entries.toArray());
        if (at < 0) {
            return "";
        }
        if (at == entries.size()) {
            return " with " + at + (at == 1 ? " array" : " arrays");
        }
        SavedEntry entry = entries.get(at);
        return " with " + entry.declaration() + " '" + entry.name() + "'"
                + (entry.kind().holdsValues()
                        ? " of " + String.join(" to ", entry.types()) + " as entry "
                        : " as array ")
                + (at + 1) + " of " + entries.size();
    }

    /** Requires a job to have the entries that were saved, in any order, and a PE count that they allow. */
    void requireFits(int jobPes, List<CheckpointEntry> added) {
        Map<String, SavedEntry> unclaimed = new LinkedHashMap<>();
        for (SavedEntry saved : entries) {
            if (jobPes != pes && saved.kind() == SavedEntry.EntryKind.ARRAY) {
                throw Fault.badInput(
                        "it was saved by " + pes + " PEs, but this job has " + jobPes + ", and the symmetric "
                                + saved.title() + " cannot be dealt out anew. Run on " + pes
                                + " PEs, or use another folder to start afresh.");
            }
            unclaimed.put(saved.name(), saved);
        }
        for (CheckpointEntry entry : added) {
            SavedEntry now = entry.describe();
            SavedEntry saved = unclaimed.remove(now.name());
            if (saved == null) {
                throw misfit("it has no " + now.title() + "; it holds "
                        + entries.stream().map(SavedEntry::name).toList());
            }
            if (!saved.equals(now)) {
                throw misfit(now.title() + " " + entry.differenceFrom(saved));
            }
        }
        if (!unclaimed.isEmpty()) {
            throw misfit("it also holds " + unclaimed.keySet() + ", which this job has not added");
        }
    }

    private static Manifest parseBody(int version, List<String> body) {
        List<SavedEntry> entries = new ArrayList<>();
        RunParameters parameters =
                version < 3 ? RunParameters.UNKNOWN : RunParameters.parse(body.subList(HEADER_LINES, body.size()));
        int at = HEADER_LINES + parameters.lines().size();
        while (at < body.size() && !body.get(at).startsWith("part ") && entries.size() < MAX_ENTRIES) {
            entries.add(SavedEntry.parse(body.get(at++)));
        }
        int numbers = entries.stream().mapToInt(SavedEntry::partNumbers).sum();
        List<long[]> parts = body.stream()
                .skip(at)
                .map(line -> Stream.of(value(line, "part").split(" ", numbers + 1))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
        int pes = Integer.parseInt(value(body.get(3), "pes"));
        if (pes < 1
                || parts.size() != (numbers == 0 ? 0 : pes)
                || parts.stream().anyMatch(part -> part.length != numbers)) {
            throw new IllegalArgumentException("part");
        }
        return new Manifest(
                version,
                HexFormat.fromHexDigitsToLong(value(body.get(1), "save")),
                Long.parseLong(value(body.get(2), "step")),
                pes,
                parameters,
                entries,
                parts);
    }

    private static Fault misfit(String difference) {
        return Fault.badInput(difference + ". Add what was saved, or use another folder to start afresh.");
    }

    static String value(String line, String key) {
        if (!line.startsWith(key + " ")) {
            throw new IllegalArgumentException(key);
        }
        return line.substring(key.length() + 1);
    }

    private static String checksumLine(String body) {
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(UTF_8));
        return "crc32c " + HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
