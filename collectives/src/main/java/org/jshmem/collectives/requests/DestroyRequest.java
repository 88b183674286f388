package org.jshmem.collectives.requests;

import org.jshmem.collectives.Signature;
import org.jshmem.collectives.wire.Circle;

/** A barrier that leaves nothing to be read in any member's block, as a central counter would. */
public final class DestroyRequest extends CollectiveRequest {
    public DestroyRequest(GroupResources resources) {
        super(resources);
    }

    @Override
    public void run(Signature s) {
        Circle all = crew.all();
        if (all.waiveBarrier(0)) {
            all.disseminate();
        }
    }
}
