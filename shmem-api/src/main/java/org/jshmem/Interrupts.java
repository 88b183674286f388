package org.jshmem;

import java.util.function.Supplier;
import org.jshmem.mca.Fault;

/**
 * An interrupt may withdraw a collective call only in its first step. After that all PEs are inside it, and one that
 * left would strand the others.
 */
final class Interrupts {
    private Interrupts() {}

    /** Runs a later step, which is one call of a Group, to its end. An interrupt stays set. */
    static <T> T outlast(Supplier<T> step) {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return step.get();
                } catch (Fault fault) {
                    if (fault.kind() != Fault.Kind.INTERRUPTED) {
                        throw fault;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
