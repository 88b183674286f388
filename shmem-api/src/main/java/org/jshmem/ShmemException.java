package org.jshmem;

import org.jspecify.annotations.Nullable;

/**
 * A failure of the job, the machine or its settings, or an interrupted wait. Wrong arguments throw the JDK's
 * IndexOutOfBoundsException, IllegalArgumentException or IllegalStateException instead.
 */
public class ShmemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ShmemException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
