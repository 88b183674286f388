package org.jshmem;

import org.jspecify.annotations.Nullable;

/**
 * A failure of the job, the machine or its settings, or an interrupted wait. Wrong arguments throw the JDK's
 * IndexOutOfBoundsException, IllegalArgumentException or IllegalStateException instead.
 */
public class ShmemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Reports a failure of a library that is built on this one. A collective call should throw it on all its PEs.
     *
     * @param message what happened, and what to do
     * @param cause the exception behind it on this PE, or null
     */
    public ShmemException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
