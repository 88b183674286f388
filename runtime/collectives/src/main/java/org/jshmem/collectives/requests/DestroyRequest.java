package org.jshmem.collectives.requests;

import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.messaging.RankGroup;

/** A barrier that leaves nothing to be read in any member's block, as a central counter would. */
public final class DestroyRequest extends CollectiveRequest {
    public DestroyRequest(GroupResources resources) {
        super(resources);
    }

    @Override
    public void run(CallSignature s) {
        RankGroup all = views.all();
        if (all.waiveBarrier(0)) {
            all.disseminate();
        }
    }
}
