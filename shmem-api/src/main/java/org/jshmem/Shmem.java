package org.jshmem;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.jvm.VectorApi;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.runtime.BlockAllocator;
import org.jshmem.runtime.McsQueue;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.spml.Port;
import org.jspecify.annotations.Nullable;

/**
 * One PE's handle on its job. Every method is thread-safe. Those that say so are collective: all PEs must call them, in
 * the same order.
 *
 * {@snippet :
 * Shmem.run(shmem -> {
 *     SymmetricLongArray inbox = shmem.mallocLong(1);
 *     inbox.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
 *     shmem.barrierAll();
 *     IO.println("PE " + shmem.myPe() + " got " + inbox.getLocal(0));
 * });
 * }
 */
public final class Shmem {
    /** What each PE runs. */
    @FunctionalInterface
    public interface Program {
        /**
         * Runs one PE's part.
         *
         * @param shmem that PE's handle
         * @throws Exception to fail the whole job
         */
        void run(Shmem shmem) throws Exception;
    }

    /** Starts a job with settings of the program's own, which outrank all others. */
    public static final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();

        private Builder() {}

        /**
         * Sets one of the settings that {@code jshmem info} lists.
         *
         * @param name such as {@code spml}
         * @param value such as {@code tcp}
         * @return this builder
         * @throws IllegalArgumentException for an unknown name or a bad value
         */
        public Builder set(String name, String value) {
            try {
                var _ = Settings.of(Map.of(name, value));
            } catch (Fault fault) {
                throw new IllegalArgumentException(fault.getMessage(), fault.getCause());
            }
            settings.put(name.toLowerCase(Locale.ROOT), value);
            return this;
        }

        /**
         * Sets {@code shmem_pes}: how many PEs run as threads when no launcher started this JVM.
         *
         * @param n the number of PEs
         * @return this builder
         */
        public Builder pes(int n) {
            return set(BootstrapSettings.PES.name(), Integer.toString(n));
        }

        /**
         * Does what {@link Shmem#run} does, with these settings.
         *
         * @param program what each PE runs
         */
        public void run(Program program) {
            JobStartup.run(Map.copyOf(settings), Objects.requireNonNull(program, "program"));
        }

        /**
         * Does what {@link Shmem#init} does, with these settings.
         *
         * @return this PE's handle
         */
        public Shmem init() {
            return JobStartup.init(Map.copyOf(settings));
        }
    }

    final PeRuntime pe;
    private final Port port;
    private final Team world;
    private final Team shared;
    private final Context defaultContext;
    private final Monitor monitor;
    private final @Nullable Locality[] localities;
    private final AtomicInteger depth = new AtomicInteger(1);
    private final AtomicInteger locksMade = new AtomicInteger();

    Shmem(PeRuntime pe) {
        this.pe = pe;
        this.port = pe.defaultPort;
        this.world = new Team(pe, pe.world, TeamName.WORLD);
        this.shared = new Team(pe, pe.collectives.shared(), TeamName.SHARED);
        this.defaultContext = new Context(pe, world, port);
        this.monitor = new Monitor(pe);
        this.localities = new Locality[pe.job.size()];
    }

    /**
     * Joins the job, runs a program on this PE, and finishes ({@code shmem_init} to {@code shmem_finalize}).
     * Collective. A program that throws fails the whole job.
     *
     * <p>Under a launcher this JVM is one PE, and exits if the job fails. Otherwise {@code shmem_pes} PEs (1 by default)
     * run as threads, which share static and captured variables; a failure then leaves the JVM alive.
     *
     * @param program what each PE runs
     * @throws PeerFailedException if PEs are threads and one threw (that is the cause) or called {@link #globalExit}
     *     with a status other than 0
     * @throws ShmemException if the job cannot start, or if a thread PE let such an exception escape
     */
    public static void run(Program program) {
        builder().run(program);
    }

    /**
     * Joins the job as one PE ({@code shmem_init_thread} with {@code SHMEM_THREAD_MULTIPLE}). Collective. Calls nest:
     * an inner one returns the same handle, and each needs its own {@link #finish}.
     *
     * @return this PE's handle
     */
    public static Shmem init() {
        return builder().init();
    }

    /** {@return a builder, to start a job with settings} */
    public static Builder builder() {
        return new Builder();
    }

    /** {@return whether the calling thread belongs to a PE that has not finished} See {@code shmem_query_initialized}. */
    public static boolean isInitialized() {
        return JobStartup.current() != null;
    }

    /** {@return the version of OpenSHMEM that this library follows} See {@code shmem_info_get_version}. */
    public static String specificationVersion() {
        return "1.6";
    }

    /** {@return this library's name} See {@code shmem_info_get_name}. */
    public static String vendor() {
        return "JSHMEM";
    }

    /**
     * {@return whether the library's loops use the Vector API} They do if this JVM has the module {@code
     * jdk.incubator.vector} and its optimising compiler. Their results are the same either way.
     */
    public static boolean usesVectorApi() {
        return VectorApi.IN_USE;
    }

    /**
     * Matches one {@link #init} ({@code shmem_finalize}). Collective. An inner call is a barrier. The last one completes
     * all operations and releases every array, team, context and lock; {@link #init} may then start afresh.
     */
    public void finish() {
        pe.checkOpen();
        if (depth.get() > 1) {
            pe.awaitPendingCalls();
            barrierAll();
            depth.decrementAndGet();
        } else {
            pe.finish();
        }
    }

    /** {@return this PE's number, from 0} This is {@code shmem_my_pe}. */
    public int myPe() {
        return world.myPe();
    }

    /** {@return the number of PEs} This is {@code shmem_n_pes}. */
    public int nPes() {
        return world.nPes();
    }

    /** {@return the team of all PEs} This is {@code SHMEM_TEAM_WORLD}. */
    public Team world() {
        pe.checkOpen();
        return world;
    }

    /** {@return the team of the PEs that share memory with this one} This is {@code SHMEM_TEAM_SHARED}. */
    public Team shared() {
        pe.checkOpen();
        return shared;
    }

    /** Completes the default context's operations, and waits for all PEs ({@code shmem_barrier_all}). Collective. */
    public void barrierAll() {
        world.barrier();
    }

    /** Waits for all PEs, and completes no remote operation ({@code shmem_sync_all}). Collective. */
    public void syncAll() {
        world.sync();
    }

    /** Delivers the default context's earlier puts and atomics to each PE before its later ones ({@code shmem_fence}). */
    public void fence() {
        port.fence();
    }

    /** Completes the default context's earlier operations on all PEs ({@code shmem_quiet}). */
    public void quiet() {
        pe.quiet(port);
    }

    /**
     * Completes the default context's earlier operations on one PE ({@code shmem_pe_quiet}).
     *
     * @param pe the target
     */
    public void peQuiet(int pe) {
        this.pe.quiet(port, pe);
    }

    /**
     * Completes the default context's earlier operations on some PEs ({@code shmem_pe_quiet}).
     *
     * @param pes any number of targets
     */
    public void peQuiet(int... pes) {
        pe.quiet(port, pes);
    }

    /**
     * Ends all PEs, whatever they are doing ({@code shmem_global_exit}). Not collective; it does not return.
     *
     * @param status the job's exit status
     */
    public void globalExit(int status) {
        pe.checkOpen();
        throw FaultTranslator.leave(pe.job, JobEnding.exit(pe.job.rank(), status));
    }

    /**
     * Allocates a zeroed symmetric array of {@code byte} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricByteArray mallocByte(long length) {
        return mallocByte(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocByte(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricByteArray mallocByte(long length, long alignment) {
        return new SymmetricByteArray(pe.blocks.allocate(ElementType.BYTE, length, alignment), pe.defaultPort);
    }

    /**
     * Allocates a zeroed symmetric array of {@code short} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricShortArray mallocShort(long length) {
        return mallocShort(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocShort(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricShortArray mallocShort(long length, long alignment) {
        return new SymmetricShortArray(pe.blocks.allocate(ElementType.SHORT, length, alignment), pe.defaultPort);
    }

    /**
     * Allocates a zeroed symmetric array of {@code int} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricIntArray mallocInt(long length) {
        return mallocInt(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocInt(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricIntArray mallocInt(long length, long alignment) {
        return new SymmetricIntArray(pe.blocks.allocate(ElementType.INT, length, alignment), pe.defaultPort);
    }

    /**
     * Allocates a zeroed symmetric array of {@code long} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricLongArray mallocLong(long length) {
        return mallocLong(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocLong(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricLongArray mallocLong(long length, long alignment) {
        return new SymmetricLongArray(pe.blocks.allocate(ElementType.LONG, length, alignment), pe.defaultPort);
    }

    /**
     * Allocates a zeroed symmetric array of {@code float} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricFloatArray mallocFloat(long length) {
        return mallocFloat(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocFloat(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricFloatArray mallocFloat(long length, long alignment) {
        return new SymmetricFloatArray(pe.blocks.allocate(ElementType.FLOAT, length, alignment), pe.defaultPort);
    }

    /**
     * Allocates a zeroed symmetric array of {@code double} ({@code shmem_calloc}). Collective, and a barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricDoubleArray mallocDouble(long length) {
        return mallocDouble(length, BlockAllocator.CACHE_LINE);
    }

    /**
     * Allocates as {@link #mallocDouble(long)} does, at an aligned address ({@code shmem_align}). Collective, and a
     * barrier.
     *
     * @param length the number of elements on each PE, the same on all
     * @param alignment in bytes: a power of two up to 1 GiB
     * @return the array
     * @throws HeapExhaustedException on every PE, if any has no room
     */
    public SymmetricDoubleArray mallocDouble(long length, long alignment) {
        return new SymmetricDoubleArray(pe.blocks.allocate(ElementType.DOUBLE, length, alignment), pe.defaultPort);
    }

    /**
     * Creates a lock, which takes the place of C's symmetric {@code long}. Collective, and a barrier. Successive locks
     * have their homes on successive PEs.
     *
     * @return the lock
     */
    public SymmetricLock newLock() {
        SymmetricLock lock = newLock(Math.floorMod(locksMade.get(), nPes()));
        locksMade.incrementAndGet();
        return lock;
    }

    /**
     * Creates a lock, which takes the place of C's symmetric {@code long}. Collective, and a barrier.
     *
     * @param homePe the PE that holds the end of its queue, and for which it is cheapest; the same on all PEs
     * @return the lock
     */
    public SymmetricLock newLock(int homePe) {
        port.check(homePe);
        return new SymmetricLock(
                pe.blocks.allocate(
                        ElementType.LONG,
                        McsQueue.LONGS,
                        BlockAllocator.CACHE_LINE,
                        CollectiveCall.NEW_LOCK,
                        homePe,
                        0,
                        0),
                homePe);
    }

    /**
     * {@return the context that arrays use unless they are given another} This is {@code SHMEM_CTX_DEFAULT}. Its team is
     * the world, and it cannot be closed.
     */
    public Context defaultContext() {
        pe.checkOpen();
        return defaultContext;
    }

    /**
     * Creates a context on the world team ({@code shmem_ctx_create}). Not collective.
     *
     * @return the context
     */
    public Context createContext() {
        return world.createContext();
    }

    /**
     * {@return what a PE shares with this one} OpenSHMEM has no counterpart.
     *
     * @param pe the other PE
     */
    public Locality locality(int pe) {
        port.check(pe);
        Locality known = localities[pe];
        if (known == null) {
            known = new Locality(
                    pe == myPe()
                            ? Locality.SELF
                            : this.pe
                                    .environment
                                    .site()
                                    .localityMask(this.pe.environment.sites().get(pe)));
            localities[pe] = known;
        }
        return known;
    }

    /**
     * {@return the name of the transport that reaches a PE, such as {@code self}, {@code shm} or {@code tcp}}
     * OpenSHMEM has no counterpart. To choose how to communicate, ask {@link #sharesMemoryWith} instead.
     *
     * @param pe the other PE
     */
    public String transport(int pe) {
        port.check(pe);
        return this.pe.spml.transport(pe);
    }

    /**
     * {@return whether this PE reaches another with plain loads and stores, and not through a network} A PE shares
     * memory with itself, and both PEs of a pair get the same answer. It tells whether {@code shmem_ptr} would succeed,
     * and is not collective.
     *
     * @param pe the other PE
     */
    public boolean sharesMemoryWith(int pe) {
        port.check(pe);
        return this.pe.spml.mapping(pe).isPresent();
    }

    /**
     * {@return this PE's traffic counters and their controls} These serve as {@code shmem_pcontrol}. A program may use
     * them whether or not monitoring is on.
     */
    public Monitor monitor() {
        pe.checkOpen();
        return monitor;
    }

    /**
     * Starts describing a checkpoint. Not collective; it touches no file. OpenSHMEM has no counterpart.
     *
     * @param folder where its files go, which all PEs must see; the first save creates it
     * @return a checkpoint with no arrays
     */
    public Checkpoint checkpoint(Path folder) {
        pe.checkOpen();
        return new Checkpoint(pe, Objects.requireNonNull(folder, "folder"));
    }

    void nest() {
        depth.incrementAndGet();
    }

    /** Matches a run's own init, unless the program has done that itself. */
    void finishRun() {
        if (pe.isOpen() || pe.job.ending() != null) {
            finish();
        }
    }
}
