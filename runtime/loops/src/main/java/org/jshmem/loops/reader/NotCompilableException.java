package org.jshmem.loops.reader;

import org.jspecify.annotations.Nullable;

/** Says what keeps a body from being compiled, where, and what to change. */
public final class NotCompilableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String advice;
    private @Nullable String line;

    /** The reason completes "it". */
    NotCompilableException(String reason, String advice) {
        super(reason);
        this.advice = advice;
    }

    /** For whatever else the compiler throws. That must not end a program, whose body can always run as it is. */
    public static NotCompilableException ofCompiler(Throwable cause) {
        NotCompilableException refusal = new NotCompilableException(
                "is too much for the compiler, which threw " + cause, "Split it into several loops");
        refusal.initCause(cause);
        return refusal;
    }

    /** Notes the source line, unless an inner method has. */
    NotCompilableException at(String sourceLine) {
        if (line == null) {
            line = sourceLine;
        }
        return this;
    }

    @Override
    public String getMessage() {
        return (line == null ? "it " : "at " + line + " it ") + super.getMessage() + ". " + advice + ".";
    }
}
