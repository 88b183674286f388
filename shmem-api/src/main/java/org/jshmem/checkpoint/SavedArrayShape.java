package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jshmem.collectives.ElementType;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/** What must be the same about an array when it is saved and when it is restored. */
public record SavedArrayShape(String name, ElementType type, long length) {
    private static final int MAX_NAME_LENGTH = 200;

    public SavedArrayShape {
        if (name.isBlank()
                || name.length() > MAX_NAME_LENGTH
                || !UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException(
                    "name '" + TextFile.excerpt(name) + "' is not text of 1 to " + MAX_NAME_LENGTH + " characters");
        }
    }

    long bytes() {
        return length * type.bytes();
    }

    /** Such as "long[10]". */
    String declaration() {
        return ValueFormats.name(type) + "[" + length + "]";
    }
}
