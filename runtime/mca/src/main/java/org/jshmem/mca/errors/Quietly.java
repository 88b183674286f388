package org.jshmem.mca.errors;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Clean-up steps whose failure leaves nothing to do, and must not hide the error that led to them. */
public final class Quietly {
    private Quietly() {}

    public static void close(Closeable resource) {
        try {
            resource.close();
        } catch (IOException _) {
            // The descriptor is released either way.
        }
    }

    public static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException _) {
            // A later job sweeps or replaces it.
        }
    }
}
