package org.jshmem.collectives.requests;

import org.jshmem.collectives.CallSignature;

/** A call that only waits for all members. The barrier that ends every call does that. */
public final class SyncRequest extends CollectiveRequest {
    public SyncRequest(GroupResources resources) {
        super(resources);
    }

    @Override
    public void run(CallSignature s) {}
}
