package org.jshmem.data;

import java.util.BitSet;
import org.jshmem.box.IndexBox;

/** Whether the copies in one grid's halo may be read, or are older than the points that they are copies of. */
final class HaloFreshness {
    private final BitSet setByProgram = new BitSet(0);
    private final TileLayout layout;
    private IndexBox neverStale;
    private boolean stale;
    private boolean rowEndsSet;

    /** A program that has the array may fill the halo in ways that cannot be seen. */
    private boolean arrayTaken;

    HaloFreshness(TileLayout layout, GridWalls walls) {
        this.layout = layout;
        this.neverStale = layout.tileWithBoundary(walls);
    }

    /** A box that holds the tile, and no copy. */
    IndexBox neverStale() {
        return neverStale;
    }

    /** A box that holds the tile, and no stale copy. */
    IndexBox readable() {
        return stale && !arrayTaken ? neverStale : layout.outer;
    }

    void wallsChanged(GridWalls walls) {
        neverStale = layout.tileWithBoundary(walls);
        stale = true;
    }

    void pointsWritten() {
        stale = true;
    }

    void halosExchanged() {
        stale = false;
        setByProgram.clear();
    }

    void copySet(int index) {
        setByProgram.set(index);
    }

    void rowEndSet() {
        rowEndsSet = true;
    }

    /** Whether the halo beside the rows may hold anything but zeros, or copies that an exchange has made. */
    boolean mayHaveSetRowEnds() {
        return rowEndsSet || arrayTaken;
    }

    void arrayTaken() {
        arrayTaken = true;
    }

    /** Either grid may now have an array that the program holds. */
    void swappedWith(HaloFreshness other) {
        stale = true;
        other.stale = true;
        arrayTaken |= other.arrayTaken;
        other.arrayTaken = arrayTaken;
    }

    boolean isStale(int index) {
        return stale && !arrayTaken && !setByProgram.get(index);
    }
}
