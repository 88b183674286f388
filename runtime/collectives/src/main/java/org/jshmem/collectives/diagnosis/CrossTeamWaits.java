package org.jshmem.collectives.diagnosis;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jshmem.bootstrap.job.ProgramThreads;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.spml.CollectiveStatus;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/**
 * Says in which of its groups a PE is stuck, so that two PEs that wait for each other in different groups can tell.
 * That is a deadlock only if no other thread will make the missing call. So a PE says it only while the JVM has no
 * other thread that could, and while none of its asynchronous calls is pending or running its callbacks.
 */
public final class CrossTeamWaits implements CollectiveStatus {
    private static final long NOWHERE = 0;

    /** How old a look at the threads may be. A PE has been stuck for longer than this before it asks. */
    private static final long LOOK_LIFE_NANOS = 250_000_000;

    private final MemorySegment heap;
    private final long[] words;
    private final long own;
    private final Map<Long, MismatchDetector> detectors = new ConcurrentHashMap<>();
    private final Thread program = Thread.currentThread();
    private final ProgramThreads threads;
    private final AtomicLong asyncStarted = new AtomicLong();
    private final AtomicLong asyncEnded = new AtomicLong();

    // The count of ended calls that the program's thread saw last, and when it first saw that.
    private long endedSeen;
    private long endedSeenAt = System.nanoTime();

    /** Call it on the program's thread. {@code words} has, by world rank, the offset of a word in each PE's pool. */
    public CrossTeamWaits(PeEnvironment me, long[] words) {
        this.heap = me.heap().memory();
        this.words = words;
        this.own = words[me.rank()];
        this.threads = ProgramThreads.of(me.job());
        threads.addCurrent();
    }

    public void register(long groupId, MismatchDetector detector) {
        detectors.put(groupId, detector);
    }

    public void forget(long groupId) {
        detectors.remove(groupId);
    }

    public void asyncCallStarted() {
        asyncStarted.incrementAndGet();
    }

    /** Call it once the callbacks have returned too. */
    public void asyncCallEnded() {
        asyncEnded.incrementAndGet();
    }

    @Override
    public @Nullable StalledCall currentCall() {
        return detectors.values().stream()
                .filter(MismatchDetector::isInCall)
                .findAny()
                .map(MismatchDetector::stalledCall)
                .orElse(null);
    }

    @Override
    public Map<Long, Integer> callsEntered() {
        if (!heap.scope().isAlive()) {
            return Map.of();
        }
        return detectors.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, team -> team.getValue().callsEntered()));
    }

    /** Says that this PE can do nothing until its call on a group ends, if that is known to be so. */
    boolean announce(long groupId) {
        boolean alone = Thread.currentThread().equals(program) && isAlone();
        WordAccess.store(heap, own, Long.BYTES, alone ? groupId : NOWHERE);
        return alone;
    }

    /** A callback may start a thread, and a thread a call, so there must be no call from before the look at threads. */
    private boolean isAlone() {
        long ended = asyncEnded.get();
        long now = System.nanoTime();
        if (ended != endedSeen) {
            endedSeen = ended;
            endedSeenAt = now;
        }
        return !threads.sawOtherThreadSince(now - Math.min(now - endedSeenAt, LOOK_LIFE_NANOS))
                && asyncStarted.get() == ended;
    }

    void retract() {
        if (heap.scope().isAlive()) {
            WordAccess.store(heap, own, Long.BYTES, NOWHERE);
        }
    }

    /** This PE's watch on the group in which a member of another is stuck, if it is stuck and this PE belongs there. */
    @Nullable
    MismatchDetector find(GroupMember member, int pe) {
        return detectors.get(member.load(pe, words[member.worldPe(pe)]));
    }
}
