package org.jshmem.monitoring.profile;

import java.nio.file.Path;

/** The files that each PE writes, all named {@code NAME.<rank>.<extension>}. */
public enum FileKind {
    OPEN_MPI("prof"),
    PROFILE("jprof"),
    TRACE("trace");

    private final String extension;

    FileKind(String extension) {
        this.extension = extension;
    }

    public String extension() {
        return extension;
    }

    /** One PE's file, given the path that ends in NAME. */
    public Path of(Path name, int rank) {
        return Path.of(name + "." + rank + "." + extension);
    }
}
