package org.jshmem;

/** A wait reached its time limit. Nothing has changed, so the program may wait again. */
public final class ShmemTimeoutException extends ShmemException {
    private static final long serialVersionUID = 1L;

    ShmemTimeoutException(String message) {
        super(message, null);
    }
}
