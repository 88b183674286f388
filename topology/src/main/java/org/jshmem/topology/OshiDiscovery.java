package org.jshmem.topology;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.LogicalProcessor;
import oshi.hardware.HardwareAbstractionLayer;

/** Builds a topology where /sys is absent. OSHI knows neither which CPUs share a cache nor how far apart nodes are. */
final class OshiDiscovery {
    /** Windows numbers processors within groups of at most this many. */
    private static final int GROUP_SIZE = 64;

    private OshiDiscovery() {}

    static Topology read(SystemFiles files, BindingMethod binder) {
        // The native-free implementation serves Linux only, and spares it JNA's warning.
        var nativeFree = new oshi.nativefree.SystemInfo();
        HardwareAbstractionLayer hardware =
                nativeFree.isAvailable() ? nativeFree.getHardware() : new SystemInfo().getHardware();
        CentralProcessor processor = hardware.getProcessor();
        List<TopologyPart> parts = parts(processor.getLogicalProcessors());
        Topology whole = new Topology(
                processor.getProcessorIdentifier().getName().strip(),
                Math.min(hardware.getMemory().getTotal(), HostMemory.fromFiles(files)),
                parts,
                nodes(parts),
                hardware.getNetworkIFs().stream()
                        .map(device -> new NetworkDevice(device.getName(), -1, false))
                        .toList(),
                binder);
        return whole.within(new AllowedResources(files).cpus(whole.cpus()));
    }

    static List<TopologyPart> parts(List<LogicalProcessor> processors) {
        ToIntFunction<LogicalProcessor> packageId = LogicalProcessor::getPhysicalPackageNumber;
        ToIntFunction<LogicalProcessor> coreId = LogicalProcessor::getPhysicalProcessorNumber;
        List<TopologyPart> parts = new ArrayList<>();
        parts.addAll(group(processors, TopologyLevel.PACKAGE, packageId, _ -> 0));
        parts.addAll(group(processors, TopologyLevel.NUMA, LogicalProcessor::getNumaNode, _ -> 0));
        parts.addAll(group(processors, TopologyLevel.CORE, coreId, packageId));
        parts.addAll(group(processors, TopologyLevel.HWTHREAD, OshiDiscovery::number, _ -> 0));
        return LogicalOrder.sort(parts, List.of());
    }

    /** One part for each id within each scope. */
    private static List<TopologyPart> group(
            List<LogicalProcessor> processors,
            TopologyLevel level,
            ToIntFunction<LogicalProcessor> id,
            ToIntFunction<LogicalProcessor> scope) {
        Function<LogicalProcessor, List<Integer>> key = cpu -> List.of(scope.applyAsInt(cpu), id.applyAsInt(cpu));
        return processors.stream().collect(groupingBy(key)).values().stream()
                .map(members -> new TopologyPart(
                        level,
                        CpuSet.of(
                                members.stream().mapToInt(OshiDiscovery::number).toArray()),
                        id.applyAsInt(members.getFirst()),
                        0))
                .toList();
    }

    private static List<NumaNode> nodes(List<TopologyPart> parts) {
        int[] ids = parts.stream()
                .filter(part -> part.level() == TopologyLevel.NUMA)
                .mapToInt(TopologyPart::id)
                .sorted()
                .toArray();
        return IntStream.of(ids)
                .mapToObj(id -> new NumaNode(
                        id,
                        0,
                        IntStream.of(ids)
                                .mapToObj(other -> NumaNode.usualDistance(id, other))
                                .toList()))
                .toList();
    }

    private static int number(LogicalProcessor cpu) {
        return cpu.getProcessorGroup() * GROUP_SIZE + cpu.getProcessorNumber();
    }
}
