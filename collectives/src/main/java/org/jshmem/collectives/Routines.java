package org.jshmem.collectives;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.Algorithms;
import org.jshmem.collectives.algorithms.Request;
import org.jshmem.collectives.algorithms.Tuning;
import org.jshmem.collectives.kernels.Reduction;
import org.jshmem.collectives.rules.Choice;
import org.jshmem.collectives.rules.Collective;
import org.jshmem.collectives.rules.Decisions;
import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Pacer;
import org.jshmem.collectives.wire.Scratch;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.collectives.wire.Wire;
import org.jshmem.spml.Locals;

/** Turns each call of the API into runs of algorithms. It may be run again for the same call until that has agreed. */
final class Routines {
    /** What a collect returns when the filled part of dest would overlap a source. */
    static final long OVERLAP = Long.MIN_VALUE;

    private static final int WORD = Long.BYTES;

    private final Wire wire;
    private final Crew crew;
    private final Decisions decisions;
    private final MemorySegment heap;
    private final Scratch scratch;
    private final Reduction reduction = new Reduction();
    private final Request request = new Request();
    private final Algorithm barrier;
    private final Algorithm vote = Algorithms.create("allreduce", "recursive_doubling");
    private final int size;

    Routines(Seat seat, Pacer pacer, Decisions decisions) {
        this.decisions = decisions;
        this.heap = seat.heap();
        this.size = seat.size();
        this.scratch = new Scratch(seat);
        this.barrier = decisions.choose(Collective.BARRIER, 0, 0).algorithm();
        this.wire = new Wire(seat, pacer, this::barrier);
        this.crew = new Crew(seat, wire, reduction, scratch);
    }

    Wire wire() {
        return wire;
    }

    void release() {
        scratch.release();
    }

    /** Does a call on buffers. */
    void move(Signature s) {
        long bytes = s.count() * s.type().bytes();
        reduction.select(s.type(), s.op());
        request.set(s.dest(), s.source(), bytes, s.root(), s.call() == Call.EXSCAN);
        switch (s.call()) {
            case REDUCE -> run(Collective.ALLREDUCE, bytes);
            case BROADCAST -> run(Collective.BCAST, bytes);
            case GATHER -> run(Collective.GATHER, bytes);
            case SCATTER -> run(Collective.SCATTER, bytes);
            case ALLTOALL -> run(Collective.ALLTOALL, bytes);
            case ALLTOALLS -> alltoalls(s);
            case REDUCE_TO -> run(Collective.REDUCE, bytes);
            case REDUCE_SCATTER -> run(Collective.REDUCE_SCATTER, bytes);
            case INSCAN, EXSCAN -> run(Collective.SCAN, bytes);
            case FCOLLECT -> {
                request.blocks().even(bytes);
                run(Collective.ALLGATHER, bytes);
            }
            default -> throw new IllegalArgumentException(s.call() + " has no buffers");
        }
    }

    /** A barrier that leaves nothing to be read in any member's block, as a central counter would. */
    void farewell() {
        Circle all = crew.all();
        if (all.waiveBarrier(0)) {
            all.disseminate();
        }
    }

    /** A collective on one word. A call that is not one on a plain value takes a vote. */
    long onValue(Signature s, long bits) {
        long source = scratch.staging(2 * WORD);
        long dest = source + WORD;
        heap.set(JAVA_LONG, source, bits);
        reduction.select(s.type(), s.op());
        request.set(dest, source, WORD, s.root(), true);
        switch (s.call()) {
            case REDUCE_VALUE -> run(Collective.ALLREDUCE, WORD);
            case EXSCAN_VALUE -> run(Collective.SCAN, WORD);
            case BROADCAST_VALUE -> run(Collective.BCAST, WORD);
            default -> {
                request.tune(Tuning.NONE);
                vote.run(crew, request);
            }
        }
        return heap.get(JAVA_LONG, dest);
    }

    void reduceArray(Signature s, Object array) {
        long bytes = s.count() * WORD;
        reduction.select(s.type(), s.op());
        for (long done = 0; done < bytes; done += Scratch.LIMIT) {
            long length = Math.min(Scratch.LIMIT, bytes - done);
            long staged = scratch.staging(length);
            Locals.read(array, done, heap, staged, length);
            request.set(staged, staged, length, 0, false);
            run(Collective.ALLREDUCE, length);
            Locals.write(heap, staged, array, done, length);
        }
    }

    void allgatherValue(long value, long[] values) {
        long pairs = allgatherPair(value, 0);
        for (int pe = 0; pe < size; pe++) {
            values[pe] = heap.get(JAVA_LONG, pairs + 2L * WORD * pe);
        }
    }

    /** The total of the counts; or with nothing moved, its complement if some dest is too short, or {@link #OVERLAP}. */
    long collect(Signature s, long count, long destCapacity) {
        int width = s.type().bytes();
        long pairs = allgatherPair(count, destCapacity);
        long[] starts = request.blocks().list(size);
        long total = 0;
        long longest = 0;
        long capacity = Long.MAX_VALUE;
        for (int pe = 0; pe < size; pe++) {
            long given = heap.get(JAVA_LONG, pairs + 2L * WORD * pe);
            capacity = Math.min(capacity, heap.get(JAVA_LONG, pairs + 2L * WORD * pe + WORD));
            longest = Math.max(longest, given);
            total += given;
            starts[pe + 1] = total * width;
        }
        if (total > capacity) {
            return ~total;
        }
        if (s.dest() < s.source() + longest * width && s.source() < s.dest() + total * width) {
            return OVERLAP;
        }
        request.set(s.dest(), s.source(), count * width, 0, false);
        run(Collective.ALLGATHER, Math.ceilDiv(total * width, size));
        return total;
    }

    /** Where all members' two words now are, by rank. */
    private long allgatherPair(long first, long second) {
        long source = scratch.staging(2L * WORD * (size + 1));
        long dest = source + 2 * WORD;
        heap.set(JAVA_LONG, source, first);
        heap.set(JAVA_LONG, source + WORD, second);
        reduction.select(ElementType.LONG, Operator.SUM);
        request.set(dest, source, 2 * WORD, 0, false);
        request.blocks().even(2 * WORD);
        run(Collective.ALLGATHER, 2 * WORD);
        return dest;
    }

    /** Packs some elements of each block, exchanges them as a plain all-to-all, and unpacks them. */
    private void alltoalls(Signature s) {
        int width = s.type().bytes();
        if (s.destStride() == 1 && s.sourceStride() == 1) {
            run(Collective.ALLTOALL, s.count() * width);
            return;
        }
        long step = Scratch.share(2 * size) / width;
        for (long done = 0; done < s.count(); done += step) {
            long count = Math.min(step, s.count() - done);
            long block = count * width;
            long packed = scratch.staging(2L * size * block);
            long arrived = packed + size * block;
            for (int pe = 0; pe < size; pe++) {
                long from = s.source() + (pe * s.count() + done) * s.sourceStride() * width;
                copyStrided(packed + pe * block, 1, from, s.sourceStride(), count, width);
            }
            request.set(arrived, packed, block, 0, false);
            run(Collective.ALLTOALL, block);
            for (int pe = 0; pe < size; pe++) {
                long to = s.dest() + (pe * s.count() + done) * s.destStride() * width;
                copyStrided(to, s.destStride(), arrived + pe * block, 1, count, width);
            }
        }
    }

    private void copyStrided(long to, long toStride, long from, long fromStride, long count, int width) {
        for (long i = 0; i < count; i++) {
            long source = from + i * fromStride * width;
            long dest = to + i * toStride * width;
            switch (width) {
                case 8 -> heap.set(JAVA_LONG, dest, heap.get(JAVA_LONG, source));
                case 4 -> heap.set(JAVA_INT, dest, heap.get(JAVA_INT, source));
                case 2 -> heap.set(JAVA_SHORT, dest, heap.get(JAVA_SHORT, source));
                default -> heap.set(JAVA_BYTE, dest, heap.get(JAVA_BYTE, source));
            }
        }
    }

    /** Runs the algorithm that the rules choose for blocks of so many bytes. */
    private void run(Collective collective, long bytes) {
        if (bytes > 0) {
            Choice choice = decisions.choose(collective, bytes, reduction.width());
            request.tune(choice.tuning());
            wire.limitRequests(choice.tuning().maxRequests());
            choice.algorithm().run(crew, request);
        }
        wire.agree();
    }

    private void barrier() {
        barrier.run(crew, request);
    }
}
