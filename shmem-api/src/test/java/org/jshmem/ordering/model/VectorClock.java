package org.jshmem.ordering.model;

/** How many steps of each of up to four actors are known to have happened, in 16 bits each. */
record VectorClock(long steps) {
    static final int MAX_ACTORS = 4;
    static final VectorClock ZERO = new VectorClock(0);

    int of(int actor) {
        return (int) (steps >>> (Short.SIZE * actor)) & 0xFFFF;
    }

    VectorClock tick(int actor) {
        return new VectorClock(steps + (1L << (Short.SIZE * actor)));
    }

    VectorClock join(VectorClock other) {
        long joined = 0;
        for (int actor = 0; actor < MAX_ACTORS; actor++) {
            joined |= (long) Math.max(of(actor), other.of(actor)) << (Short.SIZE * actor);
        }
        return new VectorClock(joined);
    }
}
