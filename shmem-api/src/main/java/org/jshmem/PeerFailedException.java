package org.jshmem;

import org.jspecify.annotations.Nullable;

/** The job is over because a PE threw, exited or died. The message gives the first cause. */
public final class PeerFailedException extends ShmemException {
    private static final long serialVersionUID = 1L;

    /** The PE that failed. */
    private final int pe;

    /** The job's exit status. */
    private final int status;

    PeerFailedException(String message, int pe, int status, @Nullable Throwable cause) {
        super(message, cause);
        this.pe = pe;
        this.status = status;
    }

    /** {@return the PE that failed first, or -1 if the launcher ended the job} */
    public int pe() {
        return pe;
    }

    /** {@return the job's exit status, such as the argument of {@link Shmem#globalExit}} */
    public int status() {
        return status;
    }
}
