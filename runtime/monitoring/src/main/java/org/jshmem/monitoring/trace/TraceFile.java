package org.jshmem.monitoring.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jshmem.monitoring.trace.TraceLayout.EVENTS_AT;
import static org.jshmem.monitoring.trace.TraceLayout.EVENT_BYTES;
import static org.jshmem.monitoring.trace.TraceLayout.NAMES_AT;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.profile.FileOrigin;

/**
 * A trace file of this release or an earlier one. Reading needs no library and no JVM flag.
 *
 * @param closedAt how many events it had when it was closed; -1 if its PE was killed, or still runs
 */
public record TraceFile(Path path, FileOrigin origin, long closedAt, long capacity, List<String> names) {
    /** A kill leaves one event half written for each thread that was writing. */
    private static final int MAX_IN_FLIGHT = 64;

    /**
     * The latest events, in the order of their writing.
     *
     * @param written how many the PE wrote in all
     * @param lost how many of those that the file should still hold are cut off or damaged
     * @param damaged whether that is more than a kill explains
     */
    public record Events(List<TraceEvent> latest, long written, long lost, boolean damaged) {}

    /** Reads the header, or throws a Fault that says what is wrong with it. */
    public static TraceFile open(Path path) {
        ByteBuffer header;
        try (InputStream in = Files.newInputStream(path)) {
            header = ByteBuffer.wrap(in.readNBytes(EVENTS_AT)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw unreadable(path, e);
        }
        // A later format may have a shorter header, so only the first two words count until the version is known.
        boolean ours = header.limit() >= TraceLayout.VERSION_AT + Long.BYTES && header.getLong(0) == TraceLayout.MAGIC;
        long version = ours ? header.getLong(TraceLayout.VERSION_AT) : 0;
        if (version > TraceLayout.VERSION) {
            throw Fault.badInput(path + " has format " + version + ", and this release reads up to "
                    + TraceLayout.VERSION + ". Use a later JSHMEM.");
        }
        if (!ours || header.limit() < EVENTS_AT) {
            throw Fault.badInput(path + " is not a JSHMEM trace, or it is cut short.");
        }
        try {
            FileOrigin origin = new FileOrigin(
                    header.getLong(TraceLayout.JOB_AT),
                    Math.toIntExact(header.getLong(TraceLayout.RANK_AT)),
                    Math.toIntExact(header.getLong(TraceLayout.SIZE_AT)),
                    header.getLong(TraceLayout.START_AT));
            long capacity = header.getLong(TraceLayout.CAPACITY_AT);
            List<String> names = names(header);
            if (version > 0 && !names.isEmpty() && capacity > 0 && capacity <= TraceWriter.MAX_BYTES / EVENT_BYTES) {
                return new TraceFile(path, origin, header.getLong(TraceLayout.CLOSED_AT) - 1, capacity, names);
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            throw new Fault(Fault.FaultKind.BAD_INPUT, path + " has a damaged header.", e);
        }
        throw Fault.badInput(path + " has a damaged header.");
    }

    public String host() {
        return names.getFirst();
    }

    /** Reads every whole event, and keeps at most the latest {@code limit}. */
    public Events events(int limit) {
        TreeMap<Long, TraceEvent> latest = new TreeMap<>();
        ByteBuffer slot = ByteBuffer.allocate(EVENT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        long whole = 0;
        long written = Math.max(0, closedAt);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(path), 1 << 16)) {
            in.skipNBytes(EVENTS_AT);
            for (long i = 0; i < capacity && in.readNBytes(slot.array(), 0, EVENT_BYTES) == EVENT_BYTES; i++) {
                long number = slot.getLong(0);
                if (number > 0 && (number - 1) % capacity == i && isWhole(slot)) {
                    whole++;
                    written = Math.max(written, number);
                    latest.put(number, event(slot));
                    if (latest.size() > limit) {
                        latest.pollFirstEntry();
                    }
                }
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
        long lost = Math.min(written, capacity) - whole;
        return new Events(List.copyOf(latest.values()), written, lost, lost > (closedAt < 0 ? MAX_IN_FLIGHT : 0));
    }

    private static List<String> names(ByteBuffer header) {
        ByteBuffer entries = header.slice(NAMES_AT, Math.toIntExact(header.getLong(TraceLayout.NAME_BYTES_AT)))
                .order(ByteOrder.LITTLE_ENDIAN);
        List<String> names = new ArrayList<>();
        for (int at = 0; at < entries.limit(); ) {
            int length = Short.toUnsignedInt(entries.getShort(at));
            names.add(UTF_8.decode(entries.slice(at + Short.BYTES, length)).toString());
            at += Short.BYTES + length;
        }
        return names;
    }

    private static boolean isWhole(ByteBuffer slot) {
        long labels = slot.getLong(40);
        long expected = TraceLayout.labelsWithChecksum(
                slot.getLong(0), slot.getLong(8), slot.getLong(16), slot.getLong(24), slot.getLong(32), labels);
        return labels == expected && Byte.toUnsignedInt(slot.get(44)) < EventCategory.values().length;
    }

    private TraceEvent event(ByteBuffer slot) {
        return new TraceEvent(
                EventCategory.values()[slot.get(44)],
                name(slot.getShort(40)),
                name(slot.getShort(42)),
                slot.getInt(32),
                slot.getInt(36),
                slot.getLong(24),
                slot.getLong(8),
                slot.getLong(16));
    }

    /** A PE that still runs may have named more since the header was read. */
    private String name(short number) {
        int index = Short.toUnsignedInt(number);
        return index < names.size() ? names.get(index) : "";
    }

    private static Fault unreadable(Path path, IOException cause) {
        return new Fault(Fault.FaultKind.BAD_INPUT, "Cannot read the trace " + path + ": " + cause + ".", cause);
    }
}
