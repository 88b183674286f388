package org.jshmem;

/** Some PE had no room for an allocation. All PEs throw it and nothing has changed, so a smaller one may follow. */
public final class HeapExhaustedException extends ShmemException {
    private static final long serialVersionUID = 1L;

    HeapExhaustedException(String message) {
        super(message, null);
    }
}
