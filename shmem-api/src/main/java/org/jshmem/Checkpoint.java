package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jshmem.checkpoint.CheckpointCalls;
import org.jshmem.checkpoint.CheckpointEntry;
import org.jshmem.checkpoint.CheckpointFolder;
import org.jshmem.checkpoint.DistributedData;
import org.jshmem.checkpoint.DistributedEntry;
import org.jshmem.checkpoint.Manifest;
import org.jshmem.checkpoint.RunParameters;
import org.jshmem.checkpoint.SaveSignal;
import org.jshmem.checkpoint.SavedEntry.EntryKind;
import org.jshmem.checkpoint.SegmentEntry;
import org.jshmem.checkpoint.ValueCollection;
import org.jshmem.checkpoint.ValuesEntry;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.ElementType;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Named state that is saved to a folder, and restored from it by a later run. All PEs add the same entries in the same
 * order, and must see the same folder. OpenSHMEM has no counterpart.
 *
 * <p>A checkpoint of {@linkplain Distributed distributed data}, lists, maps and replicated arrays restores on any PE
 * count. One that holds a symmetric array needs the count that saved it.
 *
 * {@snippet :
 * Checkpoint checkpoint = shmem.checkpoint(Path.of("state")).add("grid", grid).require("rate", "" + rate);
 * for (long step = checkpoint.restore().orElse(0); step < steps; step++) {
 *     if (checkpoint.due(Duration.ofMinutes(10))) {
 *         checkpoint.save(step);
 *     }
 *     advance(grid, rate);
 * }
 * grid.writeNpy(Path.of("result.npy"));
 * checkpoint.delete();
 * }
 *
 * <p>A job has the folder to itself from its first restore or save until it ends or deletes the checkpoint. Those calls
 * throw in any other job meanwhile.
 *
 * <p>A name has 1 to 200 characters, and a checkpoint at most 1000 entries. The methods that add one are not collective,
 * and throw {@code IllegalArgumentException} beyond those limits or if the name is taken.
 */
public final class Checkpoint {
    /**
     * One array of numbers, of any number of dimensions, of which each PE holds a box. A checkpoint restores it on any
     * PE count and into any boxes. Distributed arrays and grids implement this, and so may a program's own types.
     *
     * <p>The boxes of all PEs must cover the shape without overlapping, and a box may be empty. No method may
     * communicate. A checkpoint calls them on the thread that saves or restores. It asks for the shape and the box anew
     * each time, and copies only after a barrier.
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

    private final PeRuntime pe;
    private final CheckpointCalls calls;
    private final Map<String, CheckpointEntry> entries = new LinkedHashMap<>();
    private final Map<String, String> required = new TreeMap<>();
    private long clockStart = System.nanoTime();
    private long signalsAnswered;
    private @Nullable RunParameters restored;

    Checkpoint(PeRuntime pe, Path folder) {
        this.pe = pe;
        this.calls = new CheckpointCalls(pe.checkpoints, new CheckpointFolder(folder.toAbsolutePath()));
        this.signalsAnswered = pe.checkpoints.signalsAnswered();
    }

    /**
     * Includes a symmetric array or slice in every later save and restore, which ties the checkpoint to one PE count.
     *
     * @param name it may be used again once its array has been freed or reallocated
     * @param array this PE's handle on it
     * @return this checkpoint
     */
    public Checkpoint add(String name, SymmetricArray array) {
        long offset = Checks.notNull("array", array).range.offsetFor(pe, "array", 0, array.length);
        MemorySegment elements = pe.memory.asSlice(offset, array.length * array.range.width());
        return add(new SegmentEntry(name, EntryKind.ARRAY, array.block.type, elements, () -> !array.block.live));
    }

    /**
     * Includes a distributed array, a grid or a type of the program's own. Only the element type and the shape must be
     * the same at a restore. A grid's halo, and so its boundary, is neither saved nor changed.
     *
     * @param name it may be used again once its data has been freed
     * @param data this PE's part
     * @return this checkpoint
     */
    public Checkpoint add(String name, Distributed data) {
        if (Checks.notNull("data", data).isFreed()) {
            throw new IllegalStateException("the data for '" + name + "' has been freed");
        }
        return add(new DistributedEntry(
                name,
                new DistributedData(
                        data.elementType(),
                        data::shape,
                        data::boxStart,
                        data::boxEnd,
                        data::copyRunTo,
                        data::copyRunFrom,
                        data::isFreed)));
    }

    /**
     * Includes a list of any number of values on each PE. A restore replaces its contents with the items that {@code
     * owner} gives to this PE, ordered by the PE that saved them and then as they were.
     *
     * @param <T> a value type, as for {@link Team#newMailbox}
     * @param name its name
     * @param type the items' class
     * @param items the checkpoint keeps this object, so change it in place, as {@link Team#redistribute} does
     * @param owner gives an item's PE in the restoring job, and may read restored state such as a replicated array.
     *     The PE that reads the item from the disk calls it, and the restore throws if the owner then answers otherwise
     * @return this checkpoint
     */
    public <T> Checkpoint addList(String name, Class<T> type, List<T> items, ToIntFunction<? super T> owner) {
        return add(new ValuesEntry<>(
                name,
                new ValueCollection.ValueList<>(
                        ValueType.of(Checks.notNull("type", type)),
                        Checks.notNull("items", items),
                        Checks.notNull("owner", owner))));
    }

    /**
     * Includes a map, as {@link #addList} does a list. A restore refuses a key that several PEs saved, even with equal
     * values, since they may be partial counts.
     *
     * @param <K> a value type
     * @param <V> a value type
     * @param name its name
     * @param keyType the keys' class
     * @param valueType the values' class
     * @param map the checkpoint keeps this object, so change it in place
     * @param owner gives a key's PE in the restoring job
     * @return this checkpoint
     */
    public <K, V> Checkpoint addMap(
            String name, Class<K> keyType, Class<V> valueType, Map<K, V> map, ToIntFunction<? super K> owner) {
        return addMergingMap(name, keyType, valueType, map, owner, null);
    }

    /**
     * Includes a map of which several PEs may hold the same key, such as one of partial counts.
     *
     * @param <K> a value type
     * @param <V> a value type
     * @param name its name
     * @param keyType the keys' class
     * @param valueType the values' class
     * @param map the checkpoint keeps this object, so change it in place
     * @param owner gives a key's PE in the restoring job
     * @param merge a restore joins a key's values with it, from the first saving PE's to the last's
     * @return this checkpoint
     */
    public <K, V> Checkpoint addMap(
            String name,
            Class<K> keyType,
            Class<V> valueType,
            Map<K, V> map,
            ToIntFunction<? super K> owner,
            BinaryOperator<V> merge) {
        return addMergingMap(name, keyType, valueType, map, owner, Checks.notNull("merge", merge));
    }

    /**
     * Includes state that is the same on all PEs, such as a seed. A save refuses it if it is not.
     *
     * @param name its name
     * @param values the checkpoint keeps this array, and a restore fills it in place
     * @return this checkpoint
     */
    public Checkpoint addReplicated(String name, long[] values) {
        return addReplicated(name, ElementType.LONG, MemorySegment.ofArray(Checks.notNull("values", values)));
    }

    /**
     * Includes state that has the same bits on all PEs, such as a residual. A save refuses it if it has not.
     *
     * @param name its name
     * @param values the checkpoint keeps this array, and a restore fills it in place
     * @return this checkpoint
     */
    public Checkpoint addReplicated(String name, double[] values) {
        return addReplicated(name, ElementType.DOUBLE, MemorySegment.ofArray(Checks.notNull("values", values)));
    }

    /**
     * Names a parameter that the state depends on, such as a rate or an input file. It is saved with the state, and
     * {@link #restore} refuses a checkpoint that was saved with another value or with none. All PEs give the same values,
     * of which there may be 1000. Not collective.
     *
     * @param name the parameter's name, which an entry may have too
     * @param value at most 10,000 characters, which are stored as readable text
     * @return this checkpoint
     * @throws IllegalArgumentException beyond those limits, or if the name is already required to have another value
     * @throws ShmemException if a save with another value has already been restored
     */
    public synchronized Checkpoint require(String name, String value) {
        Checks.notNull("name", name);
        Checks.notNull("value", value);
        Optional<String> conflict = restored == null ? Optional.empty() : restored.conflict(name, value);
        if (conflict.isPresent()) {
            throw new ShmemException("The " + this + " has been restored, but " + conflict.get(), null);
        }
        RunParameters.add(required, name, value);
        return this;
    }

    /**
     * Tells all PEs alike whether it is time to save. Collective, and as cheap as a reduction of one number.
     *
     * <p>SIGUSR1, sent to any PE, makes this true until the next save. The signal never ends a PE that has joined a job.
     *
     * @param every how long to go between saves; zero is always due
     * @return whether that long has passed, by PE 0's clock, since this checkpoint was named, saved or restored
     * @throws IllegalArgumentException if the time is negative
     */
    public synchronized boolean due(Duration every) {
        pe.checkOpen();
        if (Checks.notNull("every", every).isNegative()) {
            throw new IllegalArgumentException("every is " + every + ", which is negative");
        }
        SaveSignal.reclaim();
        boolean late = pe.job.rank() == 0 && System.nanoTime() - clockStart >= TimeUnit.NANOSECONDS.convert(every);
        boolean asked = SaveSignal.count() != signalsAnswered;
        return pe.world.agree(CollectiveCall.CHECKPOINT_DUE, 0, 0, 0, late || asked ? 1 : 0) != 0;
    }

    /**
     * Completes every context's operations and every pending collective, and writes all PEs' entries. Collective, and a
     * barrier. On return the save is on the disk; until it is whole, the one before it stays there.
     *
     * @param step any number, the same on all PEs, for {@link #restore} to return
     * @throws ShmemException on every PE, if any cannot write its part; the job may carry on
     */
    public synchronized void save(long step) {
        calls.save(step, entriesAtRest(), required);
        clockStart = System.nanoTime();
        signalsAnswered = pe.checkpoints.signalsAnswered();
    }

    /**
     * Fills the entries from the last save: arrays first, and then lists and maps. Collective, and a barrier. Transports
     * and placement may differ from the saving job's. If the program's arguments differ, it warns and goes on.
     *
     * @return that save's step, or nothing if the folder holds no checkpoint
     * @throws ShmemException on every PE and with every entry untouched, if a required value or an entry's name, type or
     *     shape differs, the PE count does not suit a symmetric array, a file is missing or damaged, or another job is
     *     using the folder. If a list or map cannot be filled, what was restored before it stays restored
     */
    public synchronized OptionalLong restore() {
        Optional<Manifest> manifest = calls.restore(entriesAtRest(), required);
        restored = manifest.map(Manifest::parameters).orElse(null);
        clockStart = System.nanoTime();
        return manifest.stream().mapToLong(Manifest::step).findAny();
    }

    /**
     * Removes the checkpoint's files, if there are any. The folder and other files in it stay. Collective.
     *
     * @throws ShmemException on every PE, if a file cannot be removed
     */
    public synchronized void delete() {
        pe.checkOpen();
        pe.quietAll();
        calls.delete();
    }

    @Override
    public String toString() {
        return "checkpoint in " + calls.folder().path();
    }

    private <K, V> Checkpoint addMergingMap(
            String name,
            Class<K> keyType,
            Class<V> valueType,
            Map<K, V> map,
            ToIntFunction<? super K> owner,
            @Nullable BinaryOperator<V> merge) {
        return add(new ValuesEntry<>(
                name,
                new ValueCollection.ValueMap<>(
                        ValueType.of(Checks.notNull("keyType", keyType)),
                        ValueType.of(Checks.notNull("valueType", valueType)),
                        Checks.notNull("map", map),
                        Checks.notNull("owner", owner),
                        merge)));
    }

    private Checkpoint addReplicated(String name, ElementType type, MemorySegment values) {
        return add(new SegmentEntry(name, EntryKind.REPLICATED, type, values, () -> false));
    }

    private synchronized Checkpoint add(CheckpointEntry entry) {
        String name = entry.describe().name();
        CheckpointEntry earlier = entries.get(name);
        if (earlier != null && !earlier.isFreed()) {
            throw new IllegalArgumentException("name '" + name + "' already stands for "
                    + earlier.describe().declaration());
        }
        if (earlier == null && entries.size() == Manifest.MAX_ENTRIES) {
            throw new IllegalArgumentException(
                    "'" + name + "' is one entry too many: a checkpoint holds at most " + Manifest.MAX_ENTRIES);
        }
        entries.put(name, entry);
        return this;
    }

    /** Returns the entries once none of this PE's operations is in flight. */
    private List<CheckpointEntry> entriesAtRest() {
        pe.checkOpen();
        entries.forEach((name, entry) -> {
            if (entry.isFreed()) {
                throw new IllegalStateException("the checkpoint's array '" + name
                        + "' has been freed or reallocated. Add its successor under that name.");
            }
        });
        pe.quietAll();
        return List.copyOf(entries.values());
    }
}
