package org.jshmem.monitoring.profile;

/**
 * What a PE did during its calls of a routine. The rest of their time went to loops, handlers and other calls within.
 *
 * @param waitNanos waiting for other PEs
 * @param haloNanos the part of that in which it waited for its neighbours' halos
 * @param ownNanos its own work, such as running tasks or writing a checkpoint
 */
public record TimeSplit(long waitNanos, long haloNanos, long ownNanos) {
    public static TimeSplit allWaiting(long nanos) {
        return new TimeSplit(nanos, 0, 0);
    }

    TimeSplit plus(TimeSplit other) {
        return new TimeSplit(waitNanos + other.waitNanos, haloNanos + other.haloNanos, ownNanos + other.ownNanos);
    }
}
