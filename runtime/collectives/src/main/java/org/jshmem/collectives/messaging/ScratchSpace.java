package org.jshmem.collectives.messaging;

/** A group's temporary memory on one PE. Whoever takes an area cuts its work into pieces of at most {@link #LIMIT}. */
public final class ScratchSpace {
    public static final long LIMIT = 512 << 10;

    private final ScratchArea landing;
    private final ScratchArea work;
    private final ScratchArea staging;

    public ScratchSpace(GroupMember member) {
        this.landing = new ScratchArea(member, 0);
        this.work = new ScratchArea(member, 1);
        this.staging = new ScratchArea(member, 2);
    }

    /** The most bytes that each of so many equal parts of an area may have: whole elements of any type. */
    public static long share(int parts) {
        return Math.max(Long.BYTES, LIMIT / parts & -Long.BYTES);
    }

    /** For an algorithm's partial results. */
    public long work(long bytes) {
        return work.take(bytes);
    }

    /** For what an algorithm takes as its source and dest, when the user's data is elsewhere or strided. */
    public long staging(long bytes) {
        return staging.take(bytes);
    }

    /** For a message on its way into a reduction. */
    long landing(long bytes) {
        return landing.take(bytes);
    }

    public void release() {
        landing.release();
        work.release();
        staging.release();
    }
}
