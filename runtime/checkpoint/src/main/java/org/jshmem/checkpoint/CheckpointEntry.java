package org.jshmem.checkpoint;

import java.io.IOException;

/** Something that a program has added to a checkpoint, and the layout of its section in each PE's file. */
public abstract sealed class CheckpointEntry permits SegmentEntry, DistributedEntry, ValuesEntry {
    public abstract SavedEntry describe();

    /** Whether it can no longer be saved, so that a successor may take its name. */
    public abstract boolean isFreed();

    /** Completes "array 'x' ...", for a saved entry of that name that is not equal to this one. */
    String differenceFrom(SavedEntry saved) {
        return "was saved as " + saved.declaration() + ", but is now "
                + describe().declaration();
    }

    /** Appends this PE's section, and returns its numbers for the manifest. */
    abstract long[] write(ChunkedFileWriter out, int pe) throws IOException;

    /** The length of the section that a PE wrote, given its numbers. */
    abstract long sectionBytes(int pe, long[] numbers);

    /** Reads and checks all that this PE will restore, and changes nothing of the program's. */
    abstract void verify(SaveReader save) throws IOException;
}
