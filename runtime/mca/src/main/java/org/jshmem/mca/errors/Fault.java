package org.jshmem.mca.errors;

import org.jspecify.annotations.Nullable;

/** The one failure type below the API, which turns each kind into a public exception. Its message is for users. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong. */
    public enum FaultKind {
        /** A setting, an option or a file that the user wrote is wrong. */
        BAD_INPUT,
        /** The operating system or the network refused something. */
        SYSTEM,
        HEAP_EXHAUSTED,
        MISMATCH,
        PEER_FAILED,
        TIMEOUT,
        INTERRUPTED,
        /** Some PE called globalExit. */
        EXITED
    }

    private final FaultKind kind;

    public Fault(FaultKind kind, String message) {
        this(kind, message, null);
    }

    public Fault(FaultKind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static Fault badInput(String message) {
        return new Fault(FaultKind.BAD_INPUT, message);
    }

    public FaultKind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
