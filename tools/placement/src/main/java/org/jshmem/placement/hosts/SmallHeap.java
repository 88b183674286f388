package org.jshmem.placement.hosts;

import java.util.function.Supplier;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;

/** Refuses a host list that is within its limits but too large for this JVM: 65,536 long names alone fill 20 MiB. */
public final class SmallHeap {
    private SmallHeap() {}

    /** The work must keep what it builds to itself, so that all of it is garbage once it fails. */
    public static <T> T orRefuse(Supplier<T> work) {
        try {
            return work.get();
        } catch (OutOfMemoryError e) {
            throw Fault.badInput("The list of hosts or ranks is too large for the launcher's Java heap of "
                    + ValueFormats.bytes(Runtime.getRuntime().maxMemory())
                    + ". Shorten it, or give the launcher more memory.");
        }
    }
}
