package org.jshmem.launcher.node;

import java.util.List;
import java.util.function.Consumer;
import org.jshmem.mca.jvm.ProcessSignals;

/** The signals that the launcher passes on to the PEs. */
public enum Signal {
    HUP(1),
    INT(2),
    TERM(15),
    /** Schedulers send it as a warning. It asks the job to save a checkpoint, and ends nothing. */
    USR1(0);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    public boolean endsTheJob() {
        return this != USR1;
    }

    /** What a shell reports for a command that this signal ended. */
    public int status() {
        return 128 + number;
    }

    /** Takes these signals over from the JVM, whose shutdown hooks cannot tell them apart. */
    public static void handle(List<Signal> signals, Consumer<Signal> handler) {
        for (Signal signal : signals) {
            // That fails under -Xrs. A signal then just ends the launcher, and the workspace's guard ends the PEs.
            var _ = ProcessSignals.handle(signal.name(), () -> handler.accept(signal));
        }
    }
}
