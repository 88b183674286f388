package org.jshmem.data;

/** The two things, as bits, that a loop with a colour may not both do to one grid. */
final class PointUse {
    static final int SET = 1;
    static final int READ_AT_OWN_COLOUR = 2;

    private PointUse() {}

    static boolean clash(int uses) {
        return uses == (SET | READ_AT_OWN_COLOUR);
    }
}
