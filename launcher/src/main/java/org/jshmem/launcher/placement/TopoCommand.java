package org.jshmem.launcher.placement;

import java.util.concurrent.Callable;
import org.jshmem.topology.Topology;
import picocli.CommandLine.Command;

/** {@code jshmem topo}. */
@Command(name = "topo", description = "Show this machine's packages, NUMA nodes, caches and cores.")
public final class TopoCommand implements Callable<Integer> {
    public TopoCommand() {}

    @Override
    public Integer call() {
        System.out.println(Topology.discover().cpus());
        return 0;
    }
}
