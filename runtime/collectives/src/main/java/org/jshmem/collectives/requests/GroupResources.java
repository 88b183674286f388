package org.jshmem.collectives.requests;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.AlgorithmArguments;
import org.jshmem.collectives.kernels.CurrentReduction;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.GroupMessenger;
import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.PeerWait;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.AlgorithmChooser;
import org.jshmem.collectives.rules.CollectiveKind;

/** What all requests of one group work with. */
public final class GroupResources {
    final MemorySegment heap;
    final AlgorithmChooser chooser;
    final ScratchSpace scratch;
    final GroupMessenger messenger;
    final GroupViews views;
    final CurrentReduction reduction = new CurrentReduction();
    final AlgorithmArguments arguments = new AlgorithmArguments();
    private final Algorithm barrier;

    public GroupResources(GroupMember member, PeerWait peerWait, AlgorithmChooser chooser) {
        this.heap = member.heap();
        this.chooser = chooser;
        this.scratch = new ScratchSpace(member);
        this.barrier = chooser.choose(CollectiveKind.BARRIER, 0, 0).algorithm();
        this.messenger = new GroupMessenger(member, peerWait, this::barrier);
        this.views = new GroupViews(member, messenger, reduction, scratch);
    }

    public GroupMessenger messenger() {
        return messenger;
    }

    public void release() {
        scratch.release();
    }

    private void barrier() {
        barrier.run(views, arguments);
    }
}
