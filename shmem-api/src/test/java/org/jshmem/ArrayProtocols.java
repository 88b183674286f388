package org.jshmem;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.ordering.model.Protocol;
import org.jshmem.runtime.McsQueue;

/** What the public API promises about order: fences, quiets, signals, atomics and locks. */
public final class ArrayProtocols {
    private static final long VALUE = 42;

    private final OpenJob job;
    private final List<SymmetricLongArray> data;
    private final List<SymmetricLongArray> flags;
    private final List<SymmetricLongArray> lockMemory;

    /** The job has three PEs. */
    public ArrayProtocols(OpenJob job) {
        this.job = job;
        this.data = job.newArray(1);
        this.flags = job.newArray(1);
        this.lockMemory = job.newArray(McsQueue.LONGS);
    }

    public List<Protocol> all() {
        return List.of(
                flagged(
                        "put, fence and put, then waitUntil",
                        this::putFenceFlag,
                        flag -> flag.waitUntil(0, Compare.EQ, 1),
                        "Port.fence:releaseFence",
                        "SymmetricLongArray.waitUntil:getAcquire",
                        "WordAccess.load:getAcquire"),
                flagged(
                        "put, fence and put, then getLocal",
                        this::putFenceFlag,
                        flag -> flag.getLocal(0),
                        "SymmetricLongArray.getLocal:getAcquire"),
                flagged(
                        "put, fence and put, then get",
                        this::putFenceFlag,
                        flag -> flag.get(0, 1),
                        "SymmetricLongArray.get:getAcquire"),
                flagged(
                        "put and atomicSet, then atomicFetch",
                        flag -> {
                            put(0, VALUE, 1);
                            flag.atomicSet(0, 1, 1);
                        },
                        flag -> flag.atomicFetch(0, 1),
                        "SymmetricLongArray.atomicSet:setRelease",
                        "SymmetricLongArray.atomicFetch:getVolatile"),
                signal(SignalOp.SET, "WordAccess.store:setRelease"),
                signal(SignalOp.ADD, "WordAccess.fetchLong:getAndAdd"),
                quietThenGet("quiet, then get", Shmem::quiet),
                quietThenGet("peQuiet, then get", shmem -> shmem.peQuiet(1 - shmem.myPe())),
                lock(2),
                lock(3));
    }

    /** PE 0 sends data and a flag. If PE 1 sees the flag, it must see the data. */
    private Protocol flagged(
            String name,
            Consumer<SymmetricLongArray> send,
            ToLongFunction<SymmetricLongArray> readFlag,
            String... guards) {
        LongSupplier sender = () -> {
            send.accept(flags.get(0));
            return VALUE;
        };
        LongSupplier receiver = () -> readFlag.applyAsLong(flags.get(1)) == 0 ? VALUE : get(1, 1);
        return new Protocol(name, List.of(sender, receiver), List.of(VALUE, VALUE)::equals, List.of(guards));
    }

    private void putFenceFlag(SymmetricLongArray flag) {
        data.get(0).put(0, VALUE, 1);
        job.pe(0).fence();
        flag.put(0, 1, 1);
    }

    private Protocol signal(SignalOp op, String guard) {
        return flagged(
                "putSignal with " + op,
                flag -> data.get(0).putSignal(0, new long[] {VALUE}, 0, 1, flag, 0, 1, op, 1),
                flag -> flag.waitUntil(0, Compare.EQ, 1),
                guard);
    }

    /** Each PE puts to the other, and then reads what the other puts. At least one put was complete by then. */
    private Protocol quietThenGet(String name, Consumer<Shmem> quiet) {
        List<LongSupplier> actors = IntStream.range(0, 2)
                .<LongSupplier>mapToObj(pe -> () -> {
                    data.get(pe).put(0, VALUE, 1 - pe);
                    quiet.accept(job.pe(pe));
                    return data.get(pe).get(0, pe);
                })
                .toList();
        return new Protocol(name, actors, found -> found.contains(VALUE), List.of("Port.quiet:fullFence"));
    }

    /** Each PE counts under the lock. It takes three PEs for one to hand over while another joins the queue. */
    @SuppressWarnings("LockNotBeforeTry") // The checker stops an actor by throwing, and no unlock may follow that.
    private Protocol lock(int pes) {
        List<LongSupplier> actors = IntStream.range(0, pes)
                .<LongSupplier>mapToObj(pe -> () -> {
                    SymmetricLock lock = new SymmetricLock(lockMemory.get(pe).block, 0);
                    lock.lock();
                    long count = get(pe, 0);
                    put(pe, count + 1, 0);
                    lock.unlock();
                    return count;
                })
                .toList();
        List<Long> counts = LongStream.range(0, pes).boxed().toList();
        return new Protocol(
                "a lock of " + pes + " PEs",
                actors,
                found -> found.containsAll(counts),
                pes > 2 ? List.of() : List.of("WordAccess.fetchLong:getAndSet", "WordAccess.load:getAcquire"));
    }

    /** In bulk, which is a plain access, so that the model looks for races with it. */
    private void put(int from, long value, int to) {
        data.get(from).put(0, new long[] {value}, to);
    }

    private long get(int by, int from) {
        long[] value = new long[1];
        data.get(by).getInto(0, value, from);
        return value[0];
    }
}
