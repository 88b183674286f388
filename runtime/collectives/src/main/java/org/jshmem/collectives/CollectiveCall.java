package org.jshmem.collectives;

/** Which collective routine of the API a PE is in. PEs that are in different ones have a mismatch. */
public enum CollectiveCall {
    BARRIER,
    SYNC,
    MALLOC,
    REALLOC,
    FREE,
    NEW_LOCK,
    FREE_LOCK,
    SPLIT_STRIDED,
    SPLIT_2D,
    SPLIT,
    DESTROY,
    CHECKPOINT_SAVE,
    CHECKPOINT_RESTORE,
    CHECKPOINT_DELETE,
    FINISH,
    BROADCAST,
    GATHER,
    SCATTER,
    COLLECT,
    FCOLLECT,
    ALLTOALL,
    ALLTOALLS,
    REDUCE,
    REDUCE_TO,
    REDUCE_SCATTER,
    INSCAN,
    EXSCAN,
    REDUCE_VALUE,
    REDUCE_ARRAY,
    EXSCAN_VALUE,
    BROADCAST_VALUE,
    BROADCAST_OBJECT,
    COLLECT_OBJECT,
    GATHER_OBJECT,
    REDUCE_OBJECT,
    EXCHANGE,
    REDISTRIBUTE,
    NEW_MAILBOX,
    DRAIN,
    FREE_MAILBOX,
    SUM,
    ALLTOALLV,
    CHECKPOINT_DUE,
    SORT,
    BARRIER_ASYNC(BARRIER),
    BROADCAST_ASYNC(BROADCAST),
    FCOLLECT_ASYNC(FCOLLECT),
    ALLTOALL_ASYNC(ALLTOALL),
    REDUCE_ASYNC(REDUCE),
    REDUCE_VALUE_ASYNC(REDUCE_VALUE),
    /** A {@link NamedCall}, whose subject says which. */
    NAMED;

    private final CollectiveCall blockingForm;

    CollectiveCall() {
        this.blockingForm = this;
    }

    CollectiveCall(CollectiveCall blockingForm) {
        this.blockingForm = blockingForm;
    }

    /** The call that this one does in the background, and matches on other PEs; or this one. */
    public CollectiveCall blockingForm() {
        return blockingForm;
    }

    public boolean isAsync() {
        return blockingForm != this;
    }
}
