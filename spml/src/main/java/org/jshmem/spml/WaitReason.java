package org.jshmem.spml;

/** What a wait is for. It is a long-lived object and takes two numbers of the waiter's, so waits allocate nothing. */
public interface WaitReason {
    /** Completes "PE 3 waits for ...", as in "a reply from PE 1". Called on the waiting thread. */
    String describe(long a, long b);

    /** Called again and again in a long wait. It may look for what will never come, and throw. */
    default void check(long a, long b) {}

    /** Called again and again while the thread's interrupt is set, unless the wait {@linkplain #endsByItself ends by itself}. */
    default void onInterrupt(Waiter waiter, long a, long b) {
        throw waiter.translate(waiter.interruption(this, a, b));
    }

    /** Whether the wait ends with no help from any program. It then outlasts interrupts: its request cannot be undone. */
    default boolean endsByItself() {
        return false;
    }
}
