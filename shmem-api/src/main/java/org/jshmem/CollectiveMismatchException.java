package org.jshmem;

/** PEs made different collective calls, or one call with different arguments. The message gives each side's call. */
public final class CollectiveMismatchException extends ShmemException {
    private static final long serialVersionUID = 1L;

    /**
     * Makes one, for collective calls that are built on this library's.
     *
     * @param message how the calls differ
     */
    public CollectiveMismatchException(String message) {
        super(message, null);
    }
}
