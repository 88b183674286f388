package org.jshmem.ordering.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jshmem.ordering.model.HeapAccess.AccessKind;
import org.jshmem.ordering.model.HeapAccess.Ordering;
import org.jspecify.annotations.Nullable;

/**
 * The accesses made so far, under the rules of release and acquire that Java shares with C11.
 *
 * <ul>
 *   <li>The writes to a word have one order. A load may return any that is not older than one that it knows of, and a
 *       store may take any place after those, except between an update and the write that it read.
 *   <li>An actor knows what happens before it: through a release that it has acquired, or through an earlier full
 *       fence of another actor.
 *   <li>A plain access that conflicts with an access that it does not know of is a race.
 * </ul>
 *
 * A load never returns a write that is made later. For plain data, the check for races covers that reordering.
 *
 * @param events with the writes to each word in their order
 */
record MemoryHistory(HeapAddresses addresses, List<HeapEvent> events) {
    /**
     * An access that has been made.
     *
     * @param source the write that an atomic access read, or null for the initial value
     * @param known what the actor knows afterwards
     * @param seen what an acquire fence would let it know
     * @param fenced what it knew at its latest release fence
     * @param released what an actor learns that acquires this write
     */
    @SuppressWarnings("ArrayRecordComponent")
    record HeapEvent(
            int actor,
            HeapAccess access,
            @Nullable HeapEvent source,
            byte[] read,
            byte[] written,
            VectorClock known,
            VectorClock seen,
            VectorClock fenced,
            VectorClock released) {
        int id() {
            return known.of(actor) * VectorClock.MAX_ACTORS + actor;
        }

        boolean isKnownTo(VectorClock clock) {
            return clock.of(actor) >= known.of(actor);
        }

        boolean reads(@Nullable HeapEvent write) {
            return read.length > 0 && idOf(source) == idOf(write);
        }
    }

    private static final byte[] NOTHING = {};

    /** Each way in which an actor can make an access. */
    List<MemoryHistory> after(int actor, HeapAccess access) {
        if (access.kind() == AccessKind.FENCE) {
            return List.of(with(events.size(), fence(actor, access)));
        }
        List<@Nullable HeapEvent> writes = writesTo(access);
        int last = writes.size() - 1;
        int first = access.ordering() == Ordering.PLAIN ? last : newestKnown(writes, access, known(actor));
        List<MemoryHistory> ways = new ArrayList<>();
        for (int i = last; i >= first; i--) {
            HeapEvent next = i == last ? null : writes.get(i + 1);
            HeapEvent event = access(actor, access, writes.subList(0, i + 1));
            if (next == null || event.written.length == 0 || next.access.kind() != AccessKind.UPDATE) {
                ways.add(with(next == null ? events.size() : events.indexOf(next), event));
            }
        }
        return ways;
    }

    /** An access that races with the actor's latest. */
    Optional<HeapAccess> raceWithLatest(int actor) {
        HeapEvent mine = latest(actor).orElseThrow();
        return events.stream()
                .filter(other -> other.access.overlaps(mine.access)
                        && !other.isKnownTo(mine.known)
                        && other.written.length + mine.written.length > 0
                        && (other.access.ordering() == Ordering.PLAIN || mine.access.ordering() == Ordering.PLAIN))
                .map(HeapEvent::access)
                .findFirst();
    }

    /** Whether the actor's latest access would read the same if it were repeated for ever. */
    boolean hasReadNewest(int actor) {
        HeapEvent event = latest(actor).orElseThrow();
        return event.reads(writesTo(event.access).getLast());
    }

    Optional<HeapEvent> latest(int actor) {
        HeapEvent latest = null;
        for (HeapEvent event : events) {
            if (event.actor == actor && (latest == null || event.id() > latest.id())) {
                latest = event;
            }
        }
        return Optional.ofNullable(latest);
    }

    /** Equal for histories that differ only in the order of steps that do not affect each other. */
    List<Long> fingerprint() {
        List<HeapEvent> sorted = new ArrayList<>(events);
        // The sort is stable, so it keeps the order of a word's atomic writes.
        sorted.sort(Comparator.comparingLong(
                event -> event.written.length == 0 || event.access.isPrivate() ? -event.id() : event.access.address()));
        List<Long> fingerprint = new ArrayList<>();
        for (HeapEvent event : sorted) {
            fingerprint.add((long) event.id() << Integer.SIZE | idOf(event.source));
            fingerprint.add(event.known.steps());
        }
        return fingerprint;
    }

    private HeapEvent access(int actor, HeapAccess access, List<@Nullable HeapEvent> earlierWrites) {
        byte[] read = access.kind() == AccessKind.STORE ? NOTHING : contents(access, earlierWrites);
        HeapEvent source = read.length == 0 ? null : earlierWrites.getLast();
        byte[] written = access.data() == null ? NOTHING : access.data();
        if (access.update() != null) {
            written = RedirectedAccesses.toBytes(access.update().applyAsLong(RedirectedAccesses.toWord(read)));
        }
        VectorClock learnt = source == null || access.isPrivate() ? VectorClock.ZERO : source.released;
        VectorClock known = known(actor).tick(actor).join(access.ordering().acquires() ? learnt : VectorClock.ZERO);
        VectorClock fenced = latest(actor).map(HeapEvent::fenced).orElse(VectorClock.ZERO);
        VectorClock released = learnt.join(access.ordering().releases() ? known : fenced);
        return new HeapEvent(
                actor, access, source, read, written, known, seen(actor).join(learnt), fenced, released);
    }

    private HeapEvent fence(int actor, HeapAccess fence) {
        VectorClock known = known(actor).tick(actor).join(fence.ordering().acquires() ? seen(actor) : VectorClock.ZERO);
        for (HeapEvent event : events) {
            if (fence.ordering() == Ordering.FULL && event.access.ordering() == Ordering.FULL) {
                known = known.join(event.known);
            }
        }
        VectorClock fenced = fence.ordering().releases()
                ? known
                : latest(actor).map(HeapEvent::fenced).orElse(VectorClock.ZERO);
        return new HeapEvent(actor, fence, null, NOTHING, NOTHING, known, seen(actor), fenced, VectorClock.ZERO);
    }

    /** In their order, after a null for the initial value. */
    private List<@Nullable HeapEvent> writesTo(HeapAccess access) {
        List<@Nullable HeapEvent> writes = new ArrayList<>();
        writes.add(null);
        for (HeapEvent event : events) {
            if (event.written.length > 0 && event.access.overlaps(access)) {
                writes.add(event);
            }
        }
        return writes;
    }

    /** The index of the newest write that is known itself, or through an access that has read it. */
    private int newestKnown(List<@Nullable HeapEvent> writes, HeapAccess access, VectorClock clock) {
        for (int i = writes.size() - 1; i > 0; i--) {
            HeapEvent write = writes.get(i);
            for (HeapEvent event : events) {
                if (event.isKnownTo(clock)
                        && event.access.overlaps(access)
                        && (event.id() == idOf(write) || event.reads(write))) {
                    return i;
                }
            }
        }
        return 0;
    }

    private byte[] contents(HeapAccess access, List<@Nullable HeapEvent> writes) {
        byte[] bytes = addresses.initialBytes(access.address(), access.bytes());
        for (HeapEvent write : writes) {
            if (write != null) {
                int shift = (int) (write.access.address() - access.address());
                int from = Math.max(0, shift);
                int to = Math.min(bytes.length, shift + write.written.length);
                System.arraycopy(write.written, from - shift, bytes, from, to - from);
            }
        }
        return bytes;
    }

    private VectorClock known(int actor) {
        return latest(actor).map(HeapEvent::known).orElse(VectorClock.ZERO);
    }

    private VectorClock seen(int actor) {
        return latest(actor).map(HeapEvent::seen).orElse(VectorClock.ZERO);
    }

    private MemoryHistory with(int index, HeapEvent event) {
        List<HeapEvent> more = new ArrayList<>(events);
        more.add(index, event);
        return new MemoryHistory(addresses, more);
    }

    private static int idOf(@Nullable HeapEvent event) {
        return event == null ? 0 : event.id();
    }
}
