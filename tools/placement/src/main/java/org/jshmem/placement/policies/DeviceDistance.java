package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.NetworkDevice;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/** The {@code dist} policy: NUMA nodes are filled in the order of their distance from a network device. */
final class DeviceDistance {
    private DeviceDistance() {}

    /** A place for each PE that fits; just the whole host when the device's position is unknown. */
    static List<CpuSet> places(HostOccupancy machine, String device, int cpusPerPe) {
        OptionalInt home = home(machine, device);
        List<CpuSet> places = new ArrayList<>();
        if (home.isPresent()) {
            List<TopologyPart> nodes = new ArrayList<>(machine.usable.parts(TopologyLevel.NUMA));
            nodes.sort(Comparator.comparingInt(node -> machine.usable.distance(home.getAsInt(), node.id())));
            for (TopologyPart node : nodes) {
                places.addAll(Collections.nCopies(machine.capacity(node.cpus()) / cpusPerPe, node.cpus()));
            }
        }
        return places.isEmpty() ? List.of(machine.cpus) : places;
    }

    private static OptionalInt home(HostOccupancy machine, String name) {
        boolean any = name.equalsIgnoreCase("auto");
        List<NetworkDevice> devices = machine.topology.devices();
        List<String> names = devices.stream().map(NetworkDevice::name).toList();
        if (!any && !names.isEmpty() && !names.contains(name)) {
            throw Fault.badInput("Cannot map by distance: " + machine.host.label() + " has no network device '"
                    + TextFile.excerpt(name) + "'." + Spelling.suggest(name, names)
                    + " Name one that it has, or auto.");
        }
        return devices.stream()
                .filter(device -> any || device.name().equals(name))
                .mapToInt(NetworkDevice::node)
                .filter(node -> node >= 0)
                .findFirst();
    }
}
