package org.jshmem.net;

import java.time.Duration;

/** A moment on the monotonic clock. */
public record Deadline(long nanos) {
    private static final Duration CENTURY = Duration.ofDays(36_500);
    public static final Deadline NEVER = after(CENTURY);

    public static Deadline after(Duration wait) {
        return new Deadline(System.nanoTime() + wait.toNanos());
    }

    /** For a setting in which zero means no limit. */
    public static Deadline ofLimit(Duration limit) {
        return limit.isZero() ? NEVER : after(limit);
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanos >= 0;
    }

    /** At least 1, since to sockets and selectors 0 means for ever. */
    public int millisLeft() {
        return Math.clamp(Math.ceilDiv(nanos - System.nanoTime(), 1_000_000), 1, Integer.MAX_VALUE);
    }

    public Deadline orEarlier(Deadline other) {
        return nanos - other.nanos <= 0 ? this : other;
    }
}
