package org.jshmem.topology.placement;

import java.util.List;
import org.jshmem.mca.Settings;

/**
 * What makes one PE's placement really happen.
 *
 * @param prefix the words before {@code java}; they replace themselves with the JVM, which keeps their process id
 * @param jvmFlags flags and {@code -D} settings
 */
public record JvmBinding(List<String> prefix, List<String> jvmFlags) {
    public static JvmBinding of(Placement placement, Settings settings) {
        return new JvmBinding(
                placement
                        .cpus()
                        .map(cpus -> List.of("taskset", "-c", cpus.toString()))
                        .orElse(List.of()),
                List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"));
    }
}
