package org.jshmem.launcher.job;

import java.time.Duration;

/** A moment on the monotonic clock. */
record AttemptDeadline(long nanoTime) {
    static final AttemptDeadline NEVER = after(Duration.ofDays(36_500));

    static AttemptDeadline after(Duration time) {
        return new AttemptDeadline(System.nanoTime() + time.toNanos());
    }

    long nanosLeft() {
        return nanoTime - System.nanoTime();
    }

    boolean rings() {
        return nanosLeft() <= 0;
    }
}
