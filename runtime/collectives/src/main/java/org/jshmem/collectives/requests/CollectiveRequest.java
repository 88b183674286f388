package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.algorithms.AlgorithmArguments;
import org.jshmem.collectives.kernels.CurrentReduction;
import org.jshmem.collectives.messaging.GroupMessenger;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.AlgorithmChoice;
import org.jshmem.collectives.rules.AlgorithmChooser;
import org.jshmem.collectives.rules.CollectiveKind;

/** One form of collective call, as one group does it. */
public abstract class CollectiveRequest {
    static final int WORD = Long.BYTES;

    final MemorySegment heap;
    final ScratchSpace scratch;
    final GroupViews views;
    final CurrentReduction reduction;
    final AlgorithmArguments arguments;
    final int size;
    private final GroupMessenger messenger;
    private final AlgorithmChooser chooser;

    CollectiveRequest(GroupResources resources) {
        this.heap = resources.heap;
        this.scratch = resources.scratch;
        this.views = resources.views;
        this.reduction = resources.reduction;
        this.arguments = resources.arguments;
        this.size = views.all().size();
        this.messenger = resources.messenger;
        this.chooser = resources.chooser;
    }

    /** Does this PE's part. After another PE's interrupt it is run again, until all PEs have entered the call. */
    public abstract void run(CallSignature s);

    /** Runs the algorithm that the rules choose for blocks of so many bytes. */
    final void runAlgorithm(CollectiveKind collective, long bytes) {
        if (bytes > 0) {
            AlgorithmChoice choice = chooser.choose(collective, bytes, reduction.width());
            arguments.tune(choice.tuning());
            messenger.limitRequests(choice.tuning().maxRequests());
            choice.algorithm().run(views, arguments);
        }
        messenger.confirmSameCall();
    }

    /** Gathers two words from every member, and says where they now are, by rank. */
    final long allgatherPair(long first, long second) {
        long source = scratch.staging(2L * WORD * (size + 1));
        long dest = source + 2 * WORD;
        heap.set(JAVA_LONG, source, first);
        heap.set(JAVA_LONG, source + WORD, second);
        reduction.select(ElementType.LONG, ReduceOperator.SUM);
        arguments.set(dest, source, 2 * WORD, 0, false);
        arguments.blocks().even(2 * WORD);
        runAlgorithm(CollectiveKind.ALLGATHER, 2 * WORD);
        return dest;
    }
}
