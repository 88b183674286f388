package org.jshmem.collectives;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jshmem.bootstrap.ProgramThreads;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.spml.CollectiveStatus;
import org.jshmem.spml.Member;
import org.jshmem.spml.Words;
import org.jspecify.annotations.Nullable;

/**
 * Says in which of its groups a PE is stuck, so that two PEs that wait for each other in different groups can tell.
 * That is a deadlock only if no other thread will make the missing call. So a PE says it only while the JVM has no
 * other thread that could.
 */
final class Whereabouts implements CollectiveStatus {
    private static final long NOWHERE = 0;

    private final MemorySegment heap;
    private final long[] words;
    private final long own;
    private final Map<Long, Watch> watches = new ConcurrentHashMap<>();
    private final Thread program = Thread.currentThread();
    private final ProgramThreads threads;

    /** Call it on the program's thread. {@code words} has, by world rank, the offset of a word in each PE's pool. */
    Whereabouts(Member me, long[] words) {
        this.heap = me.heap().memory();
        this.words = words;
        this.own = words[me.rank()];
        this.threads = ProgramThreads.of(me.job());
        threads.addCurrent();
    }

    void register(long groupId, Watch watch) {
        watches.put(groupId, watch);
    }

    void forget(long groupId) {
        watches.remove(groupId);
    }

    @Override
    public @Nullable StalledCall currentCall() {
        return watches.values().stream()
                .filter(Watch::isInCall)
                .findAny()
                .map(Watch::stalledCall)
                .orElse(null);
    }

    @Override
    public Map<Long, Integer> callsEntered() {
        if (!heap.scope().isAlive()) {
            return Map.of();
        }
        return watches.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, team -> team.getValue().callsEntered()));
    }

    /** Says that this PE can do nothing until its call on a group ends, if that is known to be so. */
    boolean announce(long groupId) {
        boolean alone = Thread.currentThread().equals(program) && !threads.anyOther();
        Words.store(heap, own, Long.BYTES, alone ? groupId : NOWHERE);
        return alone;
    }

    void retract() {
        if (heap.scope().isAlive()) {
            Words.store(heap, own, Long.BYTES, NOWHERE);
        }
    }

    /** This PE's watch on the group in which a member of another is stuck, if it is stuck and this PE belongs there. */
    @Nullable
    Watch find(Seat seat, int pe) {
        return watches.get(seat.load(pe, words[seat.worldPe(pe)]));
    }
}
