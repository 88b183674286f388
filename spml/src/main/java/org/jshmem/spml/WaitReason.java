package org.jshmem.spml;

/** What a wait is for. It is a long-lived object and takes two numbers of the waiter's, so waits allocate nothing. */
public interface WaitReason {
    /** Completes "PE 3 waits for ...", as in "a reply from PE 1". Called on the waiting thread. */
    String describe(long a, long b);

    /** Called each time a long wait sleeps. It may look for what will never come, and throw. */
    default void check(long a, long b) {}

    /** Whether the wait normally ends with no help from any program, and so should outlast a pending interrupt. */
    default boolean endsByItself() {
        return false;
    }
}
