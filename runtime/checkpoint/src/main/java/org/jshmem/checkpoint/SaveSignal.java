package org.jshmem.checkpoint;

import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.jvm.ProcessSignals;

/** Counts the times that this JVM has had SIGUSR1. All its PEs see the one count. */
public final class SaveSignal {
    private static final AtomicLong RECEIVED = new AtomicLong();

    private static boolean listening;
    private static volatile boolean reclaimed;

    private SaveSignal() {}

    /** It grows by at least one with each signal. */
    public static long count() {
        return RECEIVED.get();
    }

    /** From here on the signal is counted, and does not end the JVM. */
    public static synchronized void listen() {
        listening = listening || ProcessSignals.handle("USR1", RECEIVED::incrementAndGet);
    }

    /** The first call listens again, since the program may have set a handler of its own after it joined the job. */
    public static void reclaim() {
        if (!reclaimed) {
            synchronized (SaveSignal.class) {
                if (!reclaimed && !ProcessSignals.handle("USR1", RECEIVED::incrementAndGet)) {
                    Log.warn("SIGUSR1 cannot ask for a checkpoint, because this JVM cannot handle that signal.");
                }
                reclaimed = true;
            }
        }
    }
}
