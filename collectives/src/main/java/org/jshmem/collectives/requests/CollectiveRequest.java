package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.Operator;
import org.jshmem.collectives.Signature;
import org.jshmem.collectives.algorithms.Request;
import org.jshmem.collectives.kernels.Reduction;
import org.jshmem.collectives.rules.Choice;
import org.jshmem.collectives.rules.Collective;
import org.jshmem.collectives.rules.Decisions;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;
import org.jshmem.collectives.wire.Wire;

/** One form of collective call, as one group does it. */
public abstract class CollectiveRequest {
    static final int WORD = Long.BYTES;

    final MemorySegment heap;
    final Scratch scratch;
    final Crew crew;
    final Reduction reduction;
    final Request arguments;
    final int size;
    private final Wire wire;
    private final Decisions decisions;

    CollectiveRequest(GroupResources resources) {
        this.heap = resources.heap;
        this.scratch = resources.scratch;
        this.crew = resources.crew;
        this.reduction = resources.reduction;
        this.arguments = resources.arguments;
        this.size = crew.all().size();
        this.wire = resources.wire;
        this.decisions = resources.decisions;
    }

    /** Does this PE's part. After another PE's interrupt it is run again, until all PEs have entered the call. */
    public abstract void run(Signature s);

    /** Runs the algorithm that the rules choose for blocks of so many bytes. */
    final void runAlgorithm(Collective collective, long bytes) {
        if (bytes > 0) {
            Choice choice = decisions.choose(collective, bytes, reduction.width());
            arguments.tune(choice.tuning());
            wire.limitRequests(choice.tuning().maxRequests());
            choice.algorithm().run(crew, arguments);
        }
        wire.agree();
    }

    /** Gathers two words from every member, and says where they now are, by rank. */
    final long allgatherPair(long first, long second) {
        long source = scratch.staging(2L * WORD * (size + 1));
        long dest = source + 2 * WORD;
        heap.set(JAVA_LONG, source, first);
        heap.set(JAVA_LONG, source + WORD, second);
        reduction.select(ElementType.LONG, Operator.SUM);
        arguments.set(dest, source, 2 * WORD, 0, false);
        arguments.blocks().even(2 * WORD);
        runAlgorithm(Collective.ALLGATHER, 2 * WORD);
        return dest;
    }
}
