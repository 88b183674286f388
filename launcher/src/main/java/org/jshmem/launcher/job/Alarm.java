package org.jshmem.launcher.job;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Alarm(long nanoTime) {
    static final Alarm NEVER = after(Duration.ofDays(36_500));

    static Alarm after(Duration time) {
        return new Alarm(System.nanoTime() + time.toNanos());
    }

    long nanosLeft() {
        return nanoTime - System.nanoTime();
    }

    boolean rings() {
        return nanosLeft() <= 0;
    }
}
