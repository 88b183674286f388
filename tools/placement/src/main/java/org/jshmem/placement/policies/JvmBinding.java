package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.TopologySettings;

/**
 * What makes one PE's placement really happen, in a JVM that has native access.
 *
 * @param prefix the words before {@code java}; they replace themselves with the JVM, which keeps their process id
 * @param jvmFlags flags and {@code -D} settings
 */
public record JvmBinding(List<String> prefix, List<String> jvmFlags) {
    public static JvmBinding of(Placement placement) {
        List<String> prefix = List.of();
        List<String> flags = new ArrayList<>();
        if (placement.cpus().isPresent()) {
            CpuSet cpus = placement.cpus().get();
            // The PE compares this with what the kernel reports, and binds itself if they differ.
            flags.add("-D" + TopologySettings.BIND_CPUS.name() + "=" + cpus);
            if (placement.topology().binder() == BindingMethod.TASKSET) {
                prefix = List.of("taskset", "-c", cpus.toString());
            } else {
                flags.add("-XX:ActiveProcessorCount=" + cpus.size());
            }
        }
        return new JvmBinding(prefix, List.copyOf(flags));
    }
}
