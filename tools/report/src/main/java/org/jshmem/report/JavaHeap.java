package org.jshmem.report;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;

/** A report holds all PEs' counts at once, so no limit on one file can promise that they fit the Java heap. */
final class JavaHeap {
    private JavaHeap() {}

    /** Does work on a run's files, and refuses them if the heap runs out. What the work held is garbage by then. */
    static <T> T orRefuse(Path run, Supplier<T> work) {
        try {
            return work.get();
        } catch (OutOfMemoryError _) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "The files of " + run + " hold more counts than fit in this JVM's "
                            + ValueFormats.bytes(Runtime.getRuntime().maxMemory())
                            + " of Java heap. Run 'jshmem report' where there is more memory, or on the files of fewer PEs.");
        }
    }
}
