package org.jshmem.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * A topology as one line. Spaces separate the sections, semicolons their items, and colons an item's fields.
 *
 * <pre>
 * version binder memory quota model level:cpus:id:bytes;... id:bytes:distance,...;... name:node:virtual;... end
 * </pre>
 */
final class TopologyCodec {
    private static final String VERSION = "topology2";
    private static final String END = "end";

    private TopologyCodec() {}

    static String encode(Topology topology) {
        return String.join(
                " ",
                VERSION,
                topology.binder().name(),
                Long.toString(topology.memoryBytes()),
                Integer.toString(topology.cpuQuota()),
                URLEncoder.encode(topology.model(), UTF_8),
                join(topology.parts(), part -> List.of(part.level().ordinal(), part.cpus(), part.id(), part.bytes())),
                join(topology.nodes(), node -> List.of(node.id(), node.bytes(), join(node.distances(), ","))),
                join(
                        topology.devices(),
                        device -> List.of(URLEncoder.encode(device.name(), UTF_8), device.node(), device.virtual())),
                END);
    }

    static Topology decode(String text) {
        String[] sections = text.strip().split(" ", -1);
        String problem = "A host sent a topology that this release cannot read: '" + TextFile.excerpt(text)
                + "'. Install the same release of JSHMEM on every host.";
        if (sections.length != 9 || !sections[0].equals(VERSION) || !sections[8].equals(END)) {
            throw new Fault(Fault.FaultKind.SYSTEM, problem);
        }
        try {
            return new Topology(
                    URLDecoder.decode(sections[4], UTF_8),
                    Long.parseLong(sections[2]),
                    Integer.parseInt(sections[3]),
                    split(sections[5], TopologyCodec::part),
                    split(sections[6], TopologyCodec::node),
                    split(sections[7], TopologyCodec::device),
                    BindingMethod.valueOf(sections[1]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Fault(Fault.FaultKind.SYSTEM, problem, e);
        }
    }

    private static TopologyPart part(String[] fields) {
        return new TopologyPart(
                TopologyLevel.values()[Integer.parseInt(fields[0])],
                CpuSet.parse(fields[1]),
                Integer.parseInt(fields[2]),
                Long.parseLong(fields[3]));
    }

    private static NumaNode node(String[] fields) {
        List<Integer> distances =
                Arrays.stream(fields[2].split(",")).map(Integer::valueOf).toList();
        return new NumaNode(Integer.parseInt(fields[0]), Long.parseLong(fields[1]), distances);
    }

    private static NetworkDevice device(String[] fields) {
        return new NetworkDevice(
                URLDecoder.decode(fields[0], UTF_8), Integer.parseInt(fields[1]), Boolean.parseBoolean(fields[2]));
    }

    private static <T> String join(List<T> items, Function<T, List<?>> fields) {
        return items.stream().map(item -> join(fields.apply(item), ":")).collect(joining(";"));
    }

    private static String join(List<?> values, String separator) {
        return values.stream().map(String::valueOf).collect(joining(separator));
    }

    private static <T> List<T> split(String section, Function<String[], T> reader) {
        return Arrays.stream(section.split(";"))
                .filter(item -> !item.isEmpty())
                .map(item -> reader.apply(item.split(":", -1)))
                .toList();
    }
}
