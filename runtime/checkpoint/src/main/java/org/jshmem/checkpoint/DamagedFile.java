package org.jshmem.checkpoint;

import org.jshmem.mca.errors.Fault;

/** How a damaged file is refused. */
final class DamagedFile {
    private DamagedFile() {}

    static Fault of(Object file, String finding) {
        return Fault.badInput(file + " is damaged: " + finding
                + ". Put back a copy of the checkpoint, or remove its folder to start afresh.");
    }
}
