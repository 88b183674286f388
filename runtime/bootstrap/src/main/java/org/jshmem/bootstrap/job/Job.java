package org.jshmem.bootstrap.job;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jshmem.net.JobSecret;
import org.jspecify.annotations.Nullable;

/** One PE's membership of a job. All methods are thread-safe, with one {@link #exchange} at a time. */
public interface Job {
    int rank();

    int size();

    /** True when this PE is a process that a launcher started; false when it is a thread of the user's JVM. */
    boolean ownsProcess();

    /** The same on all PEs, and known to nobody else. */
    JobSecret secret();

    /**
     * Collective: gives every PE all PEs' values, by rank. A value may be empty, and holds up to 64 KiB of any text.
     *
     * @throws org.jshmem.mca.errors.Fault when the job ends first
     */
    List<String> exchange(String value);

    /**
     * Collective: what a reader makes of all PEs' values. PEs that are threads share one result, so it must be
     * immutable and not depend on who reads it.
     */
    default <T> T exchange(String value, Function<List<String>, T> reader) {
        return reader.apply(exchange(value));
    }

    /**
     * Does a part of start-up, which may wait for other PEs only in {@link #exchange}. PEs that are threads do it a few
     * at a time: when a thousand reach a class or a lambda at once, all of them queue to load it or each links its own.
     */
    default <T> T runFewPesAtATime(Supplier<T> work) {
        return work.get();
    }

    /** How the job ended early, or null while it is well. One volatile read: waits call it on their slow path. */
    @Nullable
    JobEnding ending();

    /**
     * Ends the job on all PEs, unless it has ended already: the first cause wins, and the user sees its report once.
     * Returns when the news is on its way and {@link #ending} is set.
     */
    void end(JobEnding ending);

    /** Leaves the job in good order, after the last collective. From here on this PE's exit is not a death. */
    void finish();

    /** Says how this PE answers when asked what it is doing. The supplier may take a few tenths of a second. */
    void onInquiry(Supplier<String> activity);

    /** Asks for every PE's activity to be shown to the user, once for all PEs that ask at about the same time. */
    void reportStall(String reason);

    /** Has an exchange that lasts this long reported as a stall, where PEs start and stop apart. Zero is never. */
    default void watchExchanges(Duration patience) {}

    /** Objects that the PEs of this job within this JVM share, so that threads map each heap once. */
    ConcurrentMap<Object, Object> colocated();
}
