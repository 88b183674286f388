package org.jshmem.memheap;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The free ranges between an allocator's blocks. Finding one takes logarithmic time, whatever the alignment. */
final class FreeRanges {
    record Gap(long from, long to) {}

    /** How many bytes of the gap that starts at {@code from} lie at or after its first aligned offset. */
    private record Room(long bytes, long from) implements Comparable<Room> {
        static Room of(long from, long to, long alignment) {
            return new Room(to - OffsetAllocator.alignUp(from, alignment), from);
        }

        @Override
        public int compareTo(Room other) {
            return bytes != other.bytes ? Long.compare(bytes, other.bytes) : Long.compare(from, other.from);
        }
    }

    private final NavigableMap<Long, Gap> byStart = new TreeMap<>();

    /** One index for each alignment that has been asked for. */
    private final Map<Long, NavigableSet<Room>> byAlignment = new HashMap<>();

    void add(long from, long to) {
        if (from < to) {
            byStart.put(from, new Gap(from, to));
            byAlignment.forEach((alignment, rooms) -> rooms.add(Room.of(from, to, alignment)));
        }
    }

    /** Removes the gap with the least room that holds so many aligned bytes; of equal ones, the lowest. */
    @Nullable
    Gap takeBestFit(long bytes, long alignment) {
        Room room = byAlignment.computeIfAbsent(alignment, this::index).ceiling(new Room(bytes, Long.MIN_VALUE));
        return room == null ? null : takeStartingAt(room.from());
    }

    /** Removes the lowest gap that holds so many bytes at or after an offset. It takes linear time. */
    @Nullable
    Gap takeFirstFit(long lowest, long bytes) {
        for (Gap gap : byStart.values()) {
            if (gap.to() - Math.max(gap.from(), lowest) >= bytes) {
                return takeStartingAt(gap.from());
            }
        }
        return null;
    }

    @Nullable
    Gap takeEndingAt(long offset) {
        Map.Entry<Long, Gap> before = byStart.lowerEntry(offset);
        return before != null && before.getValue().to() == offset ? takeStartingAt(before.getKey()) : null;
    }

    @Nullable
    Gap takeStartingAt(long offset) {
        Gap gap = byStart.remove(offset);
        if (gap != null) {
            byAlignment.forEach((alignment, rooms) -> rooms.remove(Room.of(offset, gap.to(), alignment)));
        }
        return gap;
    }

    private NavigableSet<Room> index(long alignment) {
        NavigableSet<Room> rooms = new TreeSet<>();
        byStart.values().forEach(gap -> rooms.add(Room.of(gap.from(), gap.to(), alignment)));
        return rooms;
    }
}
