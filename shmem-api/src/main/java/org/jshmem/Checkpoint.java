package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jshmem.checkpoint.CheckpointFolder;
import org.jshmem.checkpoint.CheckpointSteps;
import org.jshmem.checkpoint.Manifest;
import org.jshmem.checkpoint.SavedArrayShape;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.PeRuntime;

/**
 * Named symmetric arrays that are saved to a folder, and restored from it by a later run. All PEs add the same arrays
 * in the same order, and must see the same folder. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * Checkpoint checkpoint = shmem.checkpoint(Path.of("state")).add("grid", grid);
 * for (long step = checkpoint.restore().orElse(0); step < steps; ) {
 *     advance(grid);
 *     checkpoint.save(++step);
 * }
 * checkpoint.delete();
 * }
 */
public final class Checkpoint {
    /**
     * One array of numbers, of any number of dimensions, of which each PE holds a box. A checkpoint restores it on any
     * PE count and into any boxes. Distributed arrays and grids implement this, and so may a program's own types.
     *
     * <p>The boxes of all PEs must cover the shape without overlapping, and a box may be empty. No method may
     * communicate. A checkpoint calls them on the thread that saves or restores, after a barrier, and asks for the shape
     * and the box anew each time.
     *
     * <p>Elements are copied in <em>runs</em>. A run is one or more elements of this PE's box that follow each other along
     * the last dimension. It is given by the global coordinates of its first element and by a segment that is exactly as
     * long as the run, and aligned for the element type. The segment holds the elements in the machine's byte order.
     * Neither argument may be kept, and the coordinates must not be changed.
     */
    public interface Distributed {
        /**
         * Returns the type of the elements.
         *
         * @return {@code byte.class}, {@code short.class}, {@code int.class}, {@code long.class}, {@code float.class} or
         *     {@code double.class}
         */
        Class<?> elementType();

        /**
         * Returns the size of the whole array, which is the same on all PEs.
         *
         * @return the number of elements along each of 1 to 32 dimensions
         */
        long[] shape();

        /**
         * Returns where this PE's box starts.
         *
         * @return its lowest global coordinate in each dimension
         */
        long[] boxStart();

        /**
         * Returns where this PE's box ends. The box is empty if it ends where it starts in any dimension.
         *
         * @return one more than its highest global coordinate in each dimension
         */
        long[] boxEnd();

        /**
         * Copies a run of this PE's box into a segment.
         *
         * @param first the global coordinates of the run's first element
         * @param dest the segment to fill
         */
        void copyRunTo(long[] first, MemorySegment dest);

        /**
         * Overwrites a run of this PE's box from a segment.
         *
         * @param first the global coordinates of the run's first element
         * @param source the run's new elements
         */
        void copyRunFrom(long[] first, MemorySegment source);

        /**
         * Tells whether the array has been freed. A checkpoint then refuses to save or restore it, and lets a successor
         * take its name.
         *
         * @return false, unless a type that can be freed overrides this
         */
        default boolean isFreed() {
            return false;
        }
    }

    private record CheckpointEntry(SavedArrayShape shape, SymmetricArray array) {}

    private final PeRuntime pe;
    private final CheckpointFolder folder;
    private final Map<String, CheckpointEntry> entries = new LinkedHashMap<>();

    Checkpoint(PeRuntime pe, Path folder) {
        this.pe = pe;
        this.folder = new CheckpointFolder(folder.toAbsolutePath());
    }

    /**
     * Includes an array or slice in every later save and restore. Not collective.
     *
     * @param name 1 to 200 characters. A name may be used again once its array has been freed or reallocated
     * @param array this PE's handle on it
     * @return this checkpoint
     * @throws IllegalArgumentException if the name is taken, or 1000 arrays have been added
     */
    public synchronized Checkpoint add(String name, SymmetricArray array) {
        SavedArrayShape shape = new SavedArrayShape(name, Checks.notNull("array", array).block.type, array.length);
        var _ = array.range.offsetFor(pe, "array", 0, array.length);
        CheckpointEntry earlier = entries.get(name);
        if (earlier != null && earlier.array.block.live) {
            throw new IllegalArgumentException("name '" + name + "' already stands for a " + earlier.array);
        }
        if (earlier == null && entries.size() == Manifest.MAX_ARRAYS) {
            throw new IllegalArgumentException(
                    "array '" + name + "' is one too many: a checkpoint holds at most " + Manifest.MAX_ARRAYS);
        }
        entries.put(name, new CheckpointEntry(shape, array));
        return this;
    }

    /**
     * Completes every context's operations, and writes all PEs' arrays. Collective, and a barrier. On return the save is
     * on the disk; until it is whole, the one before it stays there.
     *
     * @param step any number, the same on all PEs, for {@link #restore} to return
     * @throws ShmemException on every PE, if any cannot write its part; the job may carry on
     */
    public synchronized void save(long step) {
        steps(CollectiveCall.CHECKPOINT_SAVE).save(step, shapes(), memory());
    }

    /**
     * Fills the arrays from the last save. Collective, and a barrier. Transports and placement may differ from the
     * saving job's.
     *
     * @return that save's step, or nothing if the folder holds no checkpoint
     * @throws ShmemException on every PE and with the arrays untouched, if the PE count or an array's name, type or
     *     length differs, or a file is missing or damaged
     */
    public synchronized OptionalLong restore() {
        return steps(CollectiveCall.CHECKPOINT_RESTORE).restore(shapes(), memory());
    }

    /**
     * Removes the checkpoint's files, if there are any. The folder and other files in it stay. Collective.
     *
     * @throws ShmemException on every PE, if a file cannot be removed
     */
    public synchronized void delete() {
        steps(CollectiveCall.CHECKPOINT_DELETE).delete();
    }

    @Override
    public String toString() {
        return "checkpoint in " + folder.path();
    }

    private CheckpointSteps steps(CollectiveCall call) {
        pe.checkOpen();
        return new CheckpointSteps(pe, folder, call);
    }

    private List<SavedArrayShape> shapes() {
        return entries.values().stream().map(CheckpointEntry::shape).toList();
    }

    private Map<String, MemorySegment> memory() {
        Map<String, MemorySegment> memory = new HashMap<>();
        entries.forEach((name, entry) -> {
            SymmetricArray array = entry.array;
            if (!array.block.live) {
                throw new IllegalStateException("the checkpoint's array '" + name
                        + "' has been freed or reallocated. Add its successor under that name.");
            }
            memory.put(name, pe.memory.asSlice(array.offset, array.length * array.range.width()));
        });
        return memory;
    }
}
