package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.NetworkDevice;
import org.jshmem.topology.NumaNode;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/** Imaginary machines without caches. CPUs are numbered in logical order. */
final class TestMachines {
    /** Packages 0-5 and 6-11, each a NUMA node with three cores of two threads. eth0 is on the second. */
    static final Topology DUAL = of(new int[] {2, 2, 2}, new int[] {2, 2, 2});

    private TestMachines() {}

    /** Each argument is a package and NUMA node, and holds the number of threads of each of its cores. */
    static Topology of(int[]... packages) {
        List<TopologyPart> parts = new ArrayList<>();
        List<NumaNode> nodes = new ArrayList<>();
        int cpu = 0;
        for (int[] cores : packages) {
            int id = nodes.size();
            nodes.add(new NumaNode(
                    id,
                    0,
                    IntStream.range(0, packages.length)
                            .mapToObj(other -> 10 + Math.abs(other - id))
                            .toList()));
            CpuSet all = range(cpu, IntStream.of(cores).sum());
            parts.add(new TopologyPart(TopologyLevel.PACKAGE, all, id + 10, 0));
            parts.add(new TopologyPart(TopologyLevel.NUMA, all, id, 0));
            for (int core = 0; core < cores.length; core++) {
                parts.add(new TopologyPart(TopologyLevel.CORE, range(cpu, cores[core]), 2 * core, 0));
                for (int thread = 0; thread < cores[core]; thread++, cpu++) {
                    parts.add(new TopologyPart(TopologyLevel.HWTHREAD, CpuSet.of(cpu), cpu, 0));
                }
            }
        }
        List<NetworkDevice> devices =
                List.of(new NetworkDevice("br0", -1, true), new NetworkDevice("eth0", packages.length - 1, false));
        return new Topology("", 0, parts, nodes, devices, BindingMethod.TASKSET);
    }

    private static CpuSet range(int from, int count) {
        return CpuSet.first(from + count).minus(CpuSet.first(from));
    }
}
