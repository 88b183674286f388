package org.jshmem;

import static org.jshmem.collectives.CollectiveGroup.NO_ROOT;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.TeamInternals;
import org.jshmem.monitoring.MonitoredTeam;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.runtime.BlockAllocator;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.runtime.SpecializedClasses;
import org.jshmem.runtime.SymmetricBlock;
import org.jshmem.runtime.ValueCollective;
import org.jshmem.sum.FixedPointSum;
import org.jshmem.tasks.FarmRequest;
import org.jshmem.values.KeyHash;
import org.jshmem.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of PEs, numbered from 0 ({@code shmem_team_t}).
 *
 * <p>All methods but {@link #myPe}, {@link #nPes}, {@link #translatePe}, {@code ownerOf}, {@link #tasks} and
 * {@link #createContext} are collective: all members call them in the same order with the same arguments, or get a {@link CollectiveMismatchException}. A team
 * runs one collective at a time; different teams may run theirs at once, from different threads.
 *
 * <p>On return from a data collective this PE's dest is final and its source may be reused. No PE's dest is written, or
 * source read, before that PE has entered the call, so none needs a barrier around it. Data starts at element 0: use a
 * slice to start elsewhere. Wrong arguments throw before any data moves.
 *
 * <p>The calls that take a {@code Class} work on <b>value types</b>: a primitive's box, {@code String}, an enum, an
 * array, a record, or a sealed interface of records, enums and such interfaces; and {@link ExactSum}, {@code BigInteger},
 * {@code BigDecimal}, {@code UUID}, {@code Instant}, {@code Duration}, {@code LocalDate} and {@code LocalDateTime}.
 * A component or element may also be a
 * primitive, null, or a {@code List}, {@code Set} or {@code Map} of those. What arrives is a copy, on the sender too.
 * If encoding, decoding, an owner function or an operator throws on one PE, the call throws on all: that exception
 * there, and a {@link ShmemException} that quotes it elsewhere.
 *
 * <p>A method whose name ends in {@code Async} returns without waiting for any PE, and a thread of the library does the
 * work while the program computes. Its buffers are busy until its future completes. Blocking and asynchronous calls
 * share the team's one order: several may be pending, they complete in that order, and a blocking call first waits for
 * them. So do {@link #destroy}, freeing an array, saving a checkpoint and {@link Shmem#finish}. Wrong arguments throw at
 * once; a mismatch or a failed peer fails the future, with the blocking form's exception. {@code cancel} returns false.
 * Callbacks may block, and may make collective calls, which take their place in the order when they are made.
 *
 * <p>{@link ReduceOp#MIN} and {@link ReduceOp#MAX} are unsigned when dest and source are both {@link
 * SymmetricLongArray#unsigned() unsigned()} views, and are refused when only one is.
 */
public final class Team {
    /**
     * The two teams that {@link #split2d} gives a PE.
     *
     * @param x its row, in which its number is its x coordinate
     * @param y its column, in which its number is its y coordinate
     */
    public record Grid(Team x, Team y) {}

    static {
        TeamInternals.findWith(team -> team.internals);
    }

    private final TeamInternals internals;
    private final PeRuntime pe;
    private final CollectiveGroup group;
    private final int[] worldPes;
    private final MonitoredTeam roster;
    private final Set<Context> contexts = ConcurrentHashMap.newKeySet();
    private final BlockAllocator blocks;

    /** A call takes it out, so that a second thread, which will be refused, cannot spoil the first one's sum. */
    private final AtomicReference<@Nullable FixedPointSum> idleTotal = new AtomicReference<>();

    private volatile boolean destroyed;
    private int mailboxesMade;

    /** The kind is one of {@link TeamName}'s constants. */
    Team(PeRuntime pe, CollectiveGroup group, String kind) {
        this.internals = new TeamInternals(pe, group);
        this.pe = pe;
        this.group = group;
        this.worldPes = group.worldPes();
        this.blocks = pe.blocks.forTeam(group);
        this.roster = new MonitoredTeam(kind, worldPes, group.rank());
        group.setListener(pe.observer.listenerFor(roster));
    }

    /** {@return this PE's number in the team} This is {@code shmem_team_my_pe}. */
    public int myPe() {
        checkUsable();
        return group.rank();
    }

    /** {@return the number of members} This is {@code shmem_team_n_pes}. */
    public int nPes() {
        checkUsable();
        return worldPes.length;
    }

    /**
     * Finds a member's number in another team ({@code shmem_team_translate_pe}).
     *
     * @param pe a number in this team
     * @param other the other team
     * @return its number there, or -1 if it is not in both
     */
    public int translatePe(int pe, Team other) {
        checkUsable();
        Checks.notNull("other", other).checkUsable();
        if (pe >= 0 && pe < worldPes.length) {
            for (int i = 0; i < other.worldPes.length; i++) {
                if (other.worldPes[i] == worldPes[pe]) {
                    return i;
                }
            }
        }
        return -1;
    }

    /**
     * Forms the team whose PE i is this team's PE {@code start + i * stride} ({@code shmem_team_split_strided}).
     * Collective.
     *
     * @param start the first member
     * @param stride the step between members; a negative one reverses their order
     * @param size the number of members
     * @return the new team on its members, and nothing on the other PEs; so nothing on any PE if the size is 0
     * @throws IllegalArgumentException if a member would lie outside this team
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        return splits().strided(start, stride, size);
    }

    /**
     * Lays the members out in rows, and forms a team of each row and each column ({@code shmem_team_split_2d}). The
     * last row may be short. Collective.
     *
     * @param xrange the length of a row, at least 1; more than the team's size acts as that size
     * @return this PE's row and column
     */
    public Grid split2d(int xrange) {
        return splits().grid(xrange);
    }

    /**
     * Forms one team for each color, as {@code MPI_Comm_split} does. PEs give their own arguments. Collective.
     *
     * @param color any number; PEs that give the same one form a team
     * @param key orders that team's members; equal keys keep this team's order
     * @return this PE's new team
     */
    public Team split(int color, int key) {
        return splits().byColor(color, key);
    }

    /**
     * Creates a context that uses this team's PE numbers ({@code shmem_team_create_ctx}). Not collective.
     *
     * @return the context
     */
    public Context createContext() {
        checkUsable();
        Context context = new Context(pe, this, pe.openContext(worldPes));
        contexts.add(context);
        return context;
    }

    /**
     * Allocates a zeroed array of {@code long} on this team's members alone, as {@link Shmem#mallocLong(long)} does on all
     * PEs. Collective, and a barrier. The array takes this team's PE numbers, the default context's quiet completes its
     * operations, and its {@code free} is collective on this team. On any team but the world it counts against {@code
     * memheap_pool_size}.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricLongArray mallocLong(long length) {
        return new SymmetricLongArray(allocate(ElementType.LONG, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Allocates an array of {@code byte}, as {@link #mallocLong} does one of {@code long}. Collective, and a barrier.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricByteArray mallocByte(long length) {
        return new SymmetricByteArray(allocate(ElementType.BYTE, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Allocates an array of {@code short}, as {@link #mallocLong} does one of {@code long}. Collective, and a barrier.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricShortArray mallocShort(long length) {
        return new SymmetricShortArray(allocate(ElementType.SHORT, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Allocates an array of {@code int}, as {@link #mallocLong} does one of {@code long}. Collective, and a barrier.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricIntArray mallocInt(long length) {
        return new SymmetricIntArray(allocate(ElementType.INT, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Allocates an array of {@code float}, as {@link #mallocLong} does one of {@code long}. Collective, and a barrier.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricFloatArray mallocFloat(long length) {
        return new SymmetricFloatArray(allocate(ElementType.FLOAT, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Allocates an array of {@code double}, as {@link #mallocLong} does one of {@code long}. Collective, and a barrier.
     *
     * @param length the number of elements on each member, the same on all
     * @return the array
     * @throws HeapExhaustedException on every member, if any has no room
     */
    public SymmetricDoubleArray mallocDouble(long length) {
        return new SymmetricDoubleArray(allocate(ElementType.DOUBLE, length), pe.defaultPort.subset(worldPes));
    }

    /**
     * Closes this team's contexts and mailboxes, frees its arrays, and releases it ({@code shmem_team_destroy}). Teams that were split from it live on.
     * Collective.
     *
     * @throws IllegalStateException for the world and shared teams; or on all members, with nothing changed, if one of
     *     the team's mailboxes has an unhandled message
     */
    public void destroy() {
        checkUsable();
        if (!roster.name().kind().equals(TeamName.SPLIT)) {
            throw new IllegalStateException("the world and shared teams cannot be destroyed");
        }
        pe.waiter.checkCollectiveAllowed();
        pe.mailboxes.freeAll(group);
        contexts.forEach(context -> context.close("this context's team has been destroyed"));
        blocks.freeAll();
        group.destroy();
        destroyed = true;
    }

    /**
     * Waits for all members, and publishes plain stores; completes no remote operation ({@code shmem_team_sync}).
     * Collective.
     */
    public void sync() {
        sync(CollectiveCall.SYNC);
    }

    /**
     * Completes the default context's operations, and waits for all members: a quiet and a {@link #sync()}
     * ({@code shmem_barrier}). Collective.
     */
    public void barrier() {
        checkUsable();
        pe.quiet(pe.defaultPort);
        sync(CollectiveCall.BARRIER);
    }

    /**
     * Copies the root's source to dest on every PE, the root included ({@code shmem_broadcast}). Collective; complete
     * on return.
     *
     * @param <E> the element type
     * @param dest the result, which may be {@code source}
     * @param source the root's data
     * @param count the number of elements
     * @param root a PE of this team
     */
    public <E extends Number> void broadcast(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count, int root) {
        checkRoot(root);
        check(dest, count, source, count, count, true);
        group.move(CollectiveCall.BROADCAST, dest.block.type, dest.offset, source.offset, count, root);
    }

    /**
     * Joins all PEs' sources, in order, in the root's dest, as {@code MPI_Gather} does. Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result, written on the root only
     * @param source this PE's part
     * @param count the number of elements per PE
     * @param root a PE of this team
     */
    public <E extends Number> void gather(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count, int root) {
        checkRoot(root);
        check(dest, Checks.product(count, group.size()), source, count, count, false);
        group.move(CollectiveCall.GATHER, dest.block.type, dest.offset, source.offset, count, root);
    }

    /**
     * Deals out the root's source: PE i gets its block i, as {@code MPI_Scatter} does. Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source the root's data
     * @param count the number of elements per PE
     * @param root a PE of this team
     */
    public <E extends Number> void scatter(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count, int root) {
        checkRoot(root);
        check(dest, count, source, Checks.product(count, group.size()), count, false);
        group.move(CollectiveCall.SCATTER, dest.block.type, dest.offset, source.offset, count, root);
    }

    /**
     * Joins all PEs' sources, in order, on every PE; each may give a different count ({@code shmem_collect}).
     * Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source this PE's part
     * @param count the number of elements that this PE gives
     * @return the total number of elements
     * @throws IllegalArgumentException on every PE, if dest is too short for the total
     */
    public <E extends Number> long collect(SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        check(dest, 0, source, count, count, false);
        return group.collect(dest.block.type, dest.offset, dest.length, source.offset, count);
    }

    /**
     * Joins all PEs' sources, in order, on every PE ({@code shmem_fcollect}). Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source this PE's part
     * @param count the number of elements per PE
     */
    public <E extends Number> void fcollect(SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        check(dest, Checks.product(count, group.size()), source, count, count, false);
        group.move(CollectiveCall.FCOLLECT, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Sends block j of PE i's source to block i of PE j's dest ({@code shmem_alltoall}). Collective; complete on
     * return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source one block for each PE
     * @param count the number of elements per PE
     */
    public <E extends Number> void alltoall(SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        check(dest, Checks.product(count, group.size()), source, Checks.product(count, group.size()), count, false);
        group.move(CollectiveCall.ALLTOALL, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * An {@link #alltoall} on evenly spaced elements ({@code shmem_alltoalls}). The gaps stay untouched, so dest and
     * source may interleave in one array if they share no element. Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source one block for each PE
     * @param destStride the step between elements of dest, at least 1
     * @param sourceStride the step between elements of source, at least 1
     * @param count the number of elements per PE
     */
    public <E extends Number> void alltoalls(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long destStride, long sourceStride, long count) {
        Checks.notNegative("count", count);
        long total = Checks.product(count, group.size());
        long destSpan = Checks.span("destStride", destStride, 1, total);
        long sourceSpan = Checks.span("sourceStride", sourceStride, 1, total);
        checkBounds(dest, destSpan, source, sourceSpan, count);
        if (Checks.stridedOverlap(dest.offset, destStride, source.offset, sourceStride, 1, total, dest.range.width())) {
            throw new IllegalArgumentException(
                    "dest and source overlap: they may interleave, but not share an element");
        }
        group.alltoalls(dest.block.type, dest.offset, destStride, source.offset, sourceStride, count);
    }

    /**
     * An {@link #alltoall} in which every block has its own length, as in {@code MPI_Alltoallv}. The blocks are packed in
     * PE order in both arrays, and a PE need not know what it will receive. Collective; complete on return.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source one block for each PE
     * @param counts how many elements this PE sends to each PE
     * @return how many elements this PE received from each PE
     * @throws IllegalArgumentException on every PE and with the length that is needed, if any PE's dest is too short
     */
    public <E extends Number> long[] alltoallv(SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long[] counts) {
        long total = Checks.totalOfCounts(counts, group.size());
        checkBounds(dest, 0, source, total, total);
        return group.alltoallv(dest.block.type, dest.offset, dest.length, source.offset, counts);
    }

    /**
     * Combines all PEs' sources element by element, into dest on every PE ({@code shmem_sum_reduce} and its kin).
     * Floating-point results have the same bits on every PE. Collective; complete on return.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result, which may be {@code source}
     * @param source this PE's part
     * @param count the number of elements
     */
    public <E extends Number> void reduce(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        ReduceOperator operator = operator(op, dest, source);
        check(dest, count, source, count, count, true);
        group.reduce(CollectiveCall.REDUCE, operator, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Combines all PEs' sources element by element, into dest on the root only, as {@code MPI_Reduce} does. Collective;
     * complete on return.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result, which may be {@code source}
     * @param source this PE's part
     * @param count the number of elements
     * @param root a PE of this team
     */
    public <E extends Number> void reduceTo(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count, int root) {
        ReduceOperator operator = operator(op, dest, source);
        checkRoot(root);
        check(dest, count, source, count, count, true);
        group.reduce(CollectiveCall.REDUCE_TO, operator, dest.block.type, dest.offset, source.offset, count, root);
    }

    /**
     * Combines all PEs' sources element by element, and gives PE i block i of the result, as
     * {@code MPI_Reduce_scatter_block} does. Collective; complete on return.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result
     * @param source one block for each PE
     * @param count the number of elements per PE
     */
    public <E extends Number> void reduceScatter(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        ReduceOperator operator = operator(op, dest, source);
        check(dest, count, source, Checks.product(count, group.size()), count, false);
        group.reduce(
                CollectiveCall.REDUCE_SCATTER, operator, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Gives PE i the combination of the sources of PEs 0 to i ({@code shmem_sum_inscan}). Collective; complete on
     * return.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result, which may be {@code source}
     * @param source this PE's part
     * @param count the number of elements
     */
    public <E extends Number> void inscan(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        ReduceOperator operator = operator(op, dest, source);
        check(dest, count, source, count, count, true);
        group.reduce(CollectiveCall.INSCAN, operator, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Gives PE i the combination of the sources of PEs 0 to i - 1, and PE 0 the operation's identity, which for a sum
     * is 0 ({@code shmem_sum_exscan}). Collective; complete on return.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result, which may be {@code source}
     * @param source this PE's part
     * @param count the number of elements
     */
    public <E extends Number> void exscan(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        ReduceOperator operator = operator(op, dest, source);
        check(dest, count, source, count, count, true);
        group.reduce(CollectiveCall.EXSCAN, operator, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Combines one value from each PE ({@code shmem_sum_reduce} and its kin, with no symmetric array). Collective;
     * complete on return.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return the result, on every PE
     */
    public long reduce(ReduceOp op, long value) {
        return reduceBits(operator(op, ElementType.LONG), ElementType.LONG, value);
    }

    /**
     * A {@link #reduce(ReduceOp, long)} whose minimum and maximum are unsigned ({@code shmem_uint64_max_reduce} and its
     * kin, with no symmetric array). Collective; complete on return.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return the result, on every PE
     */
    public long reduceUnsigned(ReduceOp op, long value) {
        return reduceBits(unsignedOperator(op), ElementType.LONG, value);
    }

    /**
     * Combines one value from each PE ({@code shmem_sum_reduce} and its kin, with no symmetric array). Collective;
     * complete on return.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return the result, with the same bits on every PE
     */
    public double reduce(ReduceOp op, double value) {
        return Double.longBitsToDouble(
                reduceBits(operator(op, ElementType.DOUBLE), ElementType.DOUBLE, Double.doubleToRawLongBits(value)));
    }

    /**
     * Combines the PEs' Java arrays element by element, in place ({@code shmem_sum_reduce} and its kin, with no
     * symmetric array). Collective; complete on return.
     *
     * @param op how to combine
     * @param values this PE's part, and then the result; of one length on all PEs
     */
    public void reduce(ReduceOp op, long[] values) {
        reduceArray(operator(op, ElementType.LONG), ElementType.LONG, values, Checks.notNull("values", values).length);
    }

    /**
     * A {@link #reduce(ReduceOp, long[])} whose minimum and maximum are unsigned ({@code shmem_uint64_max_reduce} and its
     * kin, with no symmetric array). Collective; complete on return.
     *
     * @param op how to combine
     * @param values this PE's part, and then the result; of one length on all PEs
     */
    public void reduceUnsigned(ReduceOp op, long[] values) {
        reduceArray(unsignedOperator(op), ElementType.LONG, values, Checks.notNull("values", values).length);
    }

    /**
     * Combines the PEs' Java arrays element by element, in place ({@code shmem_sum_reduce} and its kin, with no
     * symmetric array). Collective; complete on return.
     *
     * @param op how to combine
     * @param values this PE's part, and then the result; of one length on all PEs
     */
    public void reduce(ReduceOp op, double[] values) {
        reduceArray(
                operator(op, ElementType.DOUBLE), ElementType.DOUBLE, values, Checks.notNull("values", values).length);
    }

    /**
     * Throws where no collective call may be made. It is for a program's own collectives that are made of puts and
     * waits. OpenSHMEM has no counterpart. Not collective.
     *
     * @throws IllegalStateException in a mailbox's handler, a task or a point loop's body, or if the team has been
     *     destroyed
     */
    public void checkCollectiveAllowed() {
        checkUsable();
        pe.waiter.checkCollectiveAllowed();
    }

    /**
     * Adds all PEs' sums exactly, and rounds once, so the bits depend on neither the PE count nor the algorithm.
     * OpenSHMEM has no counterpart. Collective; complete on return.
     *
     * @param sum this PE's part, which stays as it is
     * @return what {@link ExactSum#value()} would give for one sum of all the values, on every PE
     */
    public double sum(ExactSum sum) {
        checkUsable();
        FixedPointSum idle = idleTotal.getAndSet(null);
        FixedPointSum total = idle != null ? idle : new FixedPointSum();
        total.clear();
        Checks.notNull("sum", sum).addTo(total);
        long[] words = total.words();
        group.reduceArray(CollectiveCall.SUM, ReduceOperator.SUM, ElementType.LONG, words, words.length);
        double rounded = total.round();
        idleTotal.set(total);
        return rounded;
    }

    /**
     * Does {@link #sum(ExactSum)} for several sums, in one reduction. Collective; complete on return.
     *
     * @param sums this PE's parts, which stay as they are; as many on all PEs
     * @return the totals in the same order, on every PE
     */
    public double[] sum(ExactSum[] sums) {
        int count = Checks.notNull("sums", sums).length;
        try (CompoundCall _ = new CompoundCall(this, "sum", "sum(an ExactSum[" + count + "])", count).open()) {
            return ExactSum.totals(sums, words -> reduce(ReduceOp.SUM, words));
        }
    }

    /**
     * Combines the values of the PEs before this one ({@code shmem_sum_exscan}, with no symmetric array). Collective;
     * complete on return.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return the result; on PE 0, the operation's identity
     */
    public long exscan(ReduceOp op, long value) {
        ReduceOperator operator = operator(op, ElementType.LONG);
        return group.exscanValue(operator, value);
    }

    /**
     * Gives every PE the root's value ({@code shmem_broadcast}, with no symmetric array). Collective; complete on
     * return.
     *
     * @param value read on the root only
     * @param root a PE of this team
     * @return the root's value
     */
    public long broadcastLong(long value, int root) {
        return broadcastBits(ElementType.LONG, value, root);
    }

    /**
     * Gives every PE the root's value ({@code shmem_broadcast}, with no symmetric array). Collective; complete on
     * return.
     *
     * @param value read on the root only
     * @param root a PE of this team
     * @return the root's value
     */
    public double broadcastDouble(double value, int root) {
        return Double.longBitsToDouble(broadcastBits(ElementType.DOUBLE, Double.doubleToRawLongBits(value), root));
    }

    /**
     * Makes a mailbox, through which the members send each other values. Collective.
     *
     * @param <M> a value type
     * @param type its class
     * @return this PE's end of the mailbox
     * @throws IllegalArgumentException if the class is not a value type
     */
    public <M> Mailbox<M> newMailbox(Class<M> type) {
        checkUsable();
        Mailbox<M> mailbox = SpecializedClasses.newMailbox(pe, group, type, mailboxesMade + 1);
        mailboxesMade++;
        return mailbox;
    }

    /**
     * Gives every PE a copy of the root's value. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param value read on the root only, so the others may pass null
     * @param root a PE of this team
     * @return the root's value
     */
    public <T> T broadcast(Class<T> type, @Nullable T value, int root) {
        checkRoot(root);
        return onValues(CollectiveCall.BROADCAST_OBJECT, type, root).broadcast(value);
    }

    /**
     * Gives every PE a copy of every PE's value. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param value this PE's part
     * @return the values, in PE order
     */
    public <T> List<T> collect(Class<T> type, T value) {
        return onValues(CollectiveCall.COLLECT_OBJECT, type, CollectiveGroup.NO_ROOT)
                .gather(value);
    }

    /**
     * Gives the root a copy of every PE's value. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param value this PE's part
     * @param root a PE of this team
     * @return the values, in PE order, on the root; an empty list on the other PEs
     */
    public <T> List<T> gather(Class<T> type, T value, int root) {
        checkRoot(root);
        return onValues(CollectiveCall.GATHER_OBJECT, type, root).gather(value);
    }

    /**
     * Combines the PEs' values in PE order. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param value this PE's part
     * @param operator must be associative, but need not commute; it is given copies, which it may change
     * @return the result, which is equal on all PEs
     */
    public <T> T reduce(Class<T> type, T value, BinaryOperator<T> operator) {
        return onValues(CollectiveCall.REDUCE_OBJECT, type, CollectiveGroup.NO_ROOT)
                .reduce(value, Checks.notNull("operator", operator));
    }

    /**
     * Sends a copy of each item to the PE that owns it. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param items this PE's items, which are iterated once
     * @param owner gives the PE of this team that owns an item
     * @return the items that this PE owns, ordered by sender and then as given
     */
    public <T> List<T> exchange(Class<T> type, Iterable<? extends T> items, ToIntFunction<? super T> owner) {
        return onValues(CollectiveCall.EXCHANGE, type, CollectiveGroup.NO_ROOT)
                .exchange(Checks.notNull("items", items), Checks.notNull("owner", owner));
    }

    /**
     * An {@link #exchange} in place. If it throws, the list is as it was. Collective; complete on return.
     *
     * @param <T> a value type
     * @param type its class
     * @param items this PE's items, and then those that it owns
     * @param owner gives the PE of this team that owns an item
     */
    public <T> void redistribute(Class<T> type, List<T> items, ToIntFunction<? super T> owner) {
        onValues(CollectiveCall.REDISTRIBUTE, type, CollectiveGroup.NO_ROOT)
                .redistribute(Checks.notNull("items", items), Checks.notNull("owner", owner));
    }

    /**
     * Sorts the PEs' lists, joined in PE order, and keeps the order of equal items. The lists then hold copies, and have
     * equal sizes, but for one more item on the first PEs. If it throws, they are as they were. Collective; complete on
     * return.
     *
     * @param <T> a value type
     * @param type its class
     * @param items this PE's items, and then its part of the sorted whole
     * @param order the same on all PEs
     */
    public <T> void sort(Class<T> type, List<T> items, Comparator<? super T> order) {
        onValues(CollectiveCall.SORT, type, CollectiveGroup.NO_ROOT)
                .sort(Checks.notNull("items", items), Checks.notNull("order", order));
    }

    /**
     * Describes a farm of independent tasks, which the members then run together. Not collective.
     *
     * @param count how many tasks there are, on all PEs together
     * @return the tasks, with the seed 0 and no journal
     */
    public Tasks tasks(long count) {
        checkUsable();
        Checks.notNegative("count", count);
        return new Tasks(this, pe.tasks, new FarmRequest(group, count, 0, null));
    }

    /**
     * Picks a PE for a key. Keys are spread well, and alike in every JVM and every team of this size. Not collective.
     *
     * @param key any number
     * @return a PE of this team
     */
    public int ownerOf(long key) {
        return KeyHash.bucket(KeyHash.of(key), nPes());
    }

    /**
     * Picks a PE for a key, as {@link #ownerOf(long)} does. Not collective.
     *
     * @param key any string
     * @return a PE of this team
     */
    public int ownerOf(String key) {
        return KeyHash.bucket(KeyHash.of(Checks.notNull("key", key)), nPes());
    }

    /**
     * Picks a PE for a key, as {@link #ownerOf(long)} does. Equal keys have one owner, whatever the order of their sets
     * and maps; arrays count by their elements. Not collective.
     *
     * @param <T> a value type
     * @param type its class
     * @param key any value
     * @return a PE of this team
     */
    public <T> int ownerOf(Class<T> type, T key) {
        return KeyHash.bucket(ValueType.of(Checks.notNull("type", type)).hash(Checks.notNull("key", key)), nPes());
    }

    /**
     * Starts a {@link #barrier()}. Collective.
     *
     * @return a future that completes when all members have called this, and what they put before on their default
     *     contexts is complete
     */
    public CompletableFuture<@Nullable Void> barrierAsync() {
        checkUsable();
        return group.async().barrier(pe.defaultPort::quiet);
    }

    /**
     * Starts a {@link #broadcast(SymmetricArray.Of, SymmetricArray.Of, long, int) broadcast}. Collective.
     *
     * @param <E> the element type
     * @param dest the result, which may be {@code source}
     * @param source the root's data
     * @param count the number of elements
     * @param root a PE of this team
     * @return a future that completes when this PE's dest is final and its source may be reused
     */
    public <E extends Number> CompletableFuture<@Nullable Void> broadcastAsync(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count, int root) {
        checkRoot(root);
        check(dest, count, source, count, count, true);
        return group.async()
                .move(CollectiveCall.BROADCAST_ASYNC, dest.block.type, dest.offset, source.offset, count, root);
    }

    /**
     * Starts an {@link #fcollect}. Collective.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source this PE's part
     * @param count the number of elements per PE
     * @return a future that completes when this PE's dest is final and its source may be reused
     */
    public <E extends Number> CompletableFuture<@Nullable Void> fcollectAsync(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        check(dest, Checks.product(count, group.size()), source, count, count, false);
        return group.async()
                .move(CollectiveCall.FCOLLECT_ASYNC, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Starts an {@link #alltoall}. Collective.
     *
     * @param <E> the element type
     * @param dest the result
     * @param source one block for each PE
     * @param count the number of elements per PE
     * @return a future that completes when this PE's dest is final and its source may be reused
     */
    public <E extends Number> CompletableFuture<@Nullable Void> alltoallAsync(
            SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        long total = Checks.product(count, group.size());
        check(dest, total, source, total, count, false);
        return group.async()
                .move(CollectiveCall.ALLTOALL_ASYNC, dest.block.type, dest.offset, source.offset, count, NO_ROOT);
    }

    /**
     * Starts a {@link #reduce(ReduceOp, SymmetricArray.Of, SymmetricArray.Of, long) reduce}. Collective.
     *
     * @param <E> the element type
     * @param op how to combine
     * @param dest the result, which may be {@code source}
     * @param source this PE's part
     * @param count the number of elements
     * @return a future that completes when this PE's dest is final and its source may be reused
     */
    public <E extends Number> CompletableFuture<@Nullable Void> reduceAsync(
            ReduceOp op, SymmetricArray.Of<E> dest, SymmetricArray.Of<E> source, long count) {
        ReduceOperator operator = operator(op, dest, source);
        check(dest, count, source, count, count, true);
        return group.async().reduce(operator, dest.block.type, dest.offset, source.offset, count);
    }

    /**
     * Starts a {@link #reduce(ReduceOp, long)}. Collective.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return a future of the result, on every PE
     */
    public CompletableFuture<Long> reduceAsync(ReduceOp op, long value) {
        return group.async().reduceValue(operator(op, ElementType.LONG), ElementType.LONG, value, Long::valueOf);
    }

    /**
     * Starts a {@link #reduce(ReduceOp, double)}. Collective.
     *
     * @param op how to combine
     * @param value this PE's part
     * @return a future of the result, with the same bits on every PE
     */
    public CompletableFuture<Double> reduceAsync(ReduceOp op, double value) {
        ReduceOperator operator = operator(op, ElementType.DOUBLE);
        long bits = Double.doubleToRawLongBits(value);
        return group.async().reduceValue(operator, ElementType.DOUBLE, bits, Double::longBitsToDouble);
    }

    @Override
    public String toString() {
        return "team of " + worldPes.length + " PEs, in which this is PE " + group.rank();
    }

    private SymmetricBlock allocate(ElementType type, long length) {
        checkUsable();
        return blocks.allocate(type, length, BlockAllocator.CACHE_LINE);
    }

    private long reduceBits(ReduceOperator operator, ElementType type, long bits) {
        return group.reduceValue(operator, type, bits);
    }

    private void reduceArray(ReduceOperator operator, ElementType type, Object values, int length) {
        group.reduceArray(operator, type, values, length);
    }

    private long broadcastBits(ElementType type, long bits, int root) {
        checkRoot(root);
        return group.broadcastValue(type, bits, root);
    }

    private <T> ValueCollective<T> onValues(CollectiveCall call, Class<T> type, int root) {
        checkUsable();
        return new ValueCollective<>(pe, group, call, type, root);
    }

    private void sync(CollectiveCall call) {
        checkUsable();
        group.sync(call);
    }

    void forget(Context closed) {
        contexts.remove(closed);
    }

    MonitoredTeam roster() {
        return roster;
    }

    private TeamSplits splits() {
        checkUsable();
        return new TeamSplits(pe, group);
    }

    private void check(
            SymmetricArray dest, long destCount, SymmetricArray source, long sourceCount, long count, boolean inPlace) {
        checkBounds(dest, destCount, source, sourceCount, count);
        if (!(inPlace && dest.offset == source.offset)
                && Checks.overlap(
                        dest.offset,
                        destCount * dest.range.width(),
                        source.offset,
                        sourceCount * source.range.width())) {
            throw new IllegalArgumentException(
                    inPlace
                            ? "dest and source overlap in part: they must start at the same element or be disjoint"
                            : "dest and source overlap, and this collective cannot work in place");
        }
    }

    private void checkBounds(SymmetricArray dest, long destCount, SymmetricArray source, long sourceCount, long count) {
        checkUsable();
        Checks.notNegative("count", count);
        if (Checks.notNull("dest", dest).block.type != Checks.notNull("source", source).block.type) {
            throw new IllegalArgumentException("dest is a " + dest + ", but source is a " + source);
        }
        var _ = dest.range.offsetFor(pe, "dest", 0, destCount);
        var _ = source.range.offsetFor(pe, "source", 0, sourceCount);
    }

    private ReduceOperator operator(ReduceOp op, SymmetricArray dest, SymmetricArray source) {
        ReduceOperator signed = operator(op, Checks.notNull("dest", dest).block.type);
        if (dest.unsigned != Checks.notNull("source", source).unsigned && signed != op.unsignedOperator()) {
            throw new IllegalArgumentException("op " + op + " depends on the sign, but only "
                    + (dest.unsigned ? "dest" : "source") + " is unsigned: call unsigned() on both, or on neither");
        }
        return dest.unsigned ? op.unsignedOperator() : signed;
    }

    private ReduceOperator unsignedOperator(ReduceOp op) {
        checkUsable();
        return Checks.notNull("op", op).unsignedOperator();
    }

    private ReduceOperator operator(ReduceOp op, ElementType type) {
        checkUsable();
        if ((type == ElementType.FLOAT || type == ElementType.DOUBLE)
                && (op == ReduceOp.AND || op == ReduceOp.OR || op == ReduceOp.XOR)) {
            throw new IllegalArgumentException(
                    "op " + op + " is bitwise, so it cannot combine " + Checks.name(type) + "s");
        }
        return Checks.notNull("op", op).operator;
    }

    private void checkRoot(int root) {
        checkUsable();
        if (root < 0 || root >= worldPes.length) {
            throw new IllegalArgumentException(
                    "root " + root + " is out of range: the team's PEs are 0 to " + (worldPes.length - 1));
        }
    }

    private void checkUsable() {
        pe.checkOpen();
        if (destroyed) {
            throw new IllegalStateException("this team has been destroyed");
        }
    }
}
