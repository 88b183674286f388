package org.jshmem.values;

/** Bytes that no value of the expected type encodes to, or a text that describes no type. */
public final class MalformedValueException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    MalformedValueException(String message) {
        super(message);
    }
}
