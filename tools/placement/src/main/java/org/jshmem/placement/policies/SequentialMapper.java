package org.jshmem.placement.policies;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostList;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.hosts.RankAssignment;
import org.jshmem.placement.policies.HostOccupancy.MappedPe;
import org.jshmem.placement.policies.MapPolicy.MapKind;
import org.jshmem.placement.policies.MapPolicy.Modifier;

/** The seq and rankfile policies, under which a line of a file places each rank. */
final class SequentialMapper {
    private SequentialMapper() {}

    /** The lines that will be used, by rank; none under other policies. */
    static List<RankAssignment> lines(HostList list, OptionalInt pes, MapPolicy map) {
        if (map.kind() != MapKind.SEQ && map.kind() != MapKind.RANKFILE) {
            for (RankAssignment line : list.sequence()) {
                if (line.cpus().isPresent()) {
                    throw line.origin()
                            .fault(
                                    "only --map-by seq reads a CPU list after the host. For a slot count, write slots=N.");
                }
            }
            return List.of();
        }
        List<RankAssignment> lines = new ArrayList<>();
        for (RankAssignment line : list.sequence()) {
            boolean excluded =
                    line.host().slots().orElse(1) == 0 || (line.host().local() && map.has(Modifier.NOLOCAL));
            if (excluded && map.kind() == MapKind.RANKFILE) {
                throw line.origin()
                        .fault(line.host().label() + " is ruled out, by NOLOCAL or by having no slots."
                                + " Move this rank to another host.");
            }
            if (!excluded) {
                lines.add(line);
            }
        }
        if (lines.isEmpty()) {
            throw Fault.badInput("--map-by seq needs a host for each rank. List them, one to a line, in a --hostfile.");
        }
        if (pes.isEmpty() && list.sequence().size() > JobHost.MAX_SLOTS) {
            throw list.sequence()
                    .getLast()
                    .origin()
                    .fault("a job has at most " + JobHost.MAX_SLOTS + " PEs. Shorten the list, or give -n.");
        }
        if (pes.orElse(0) > lines.size()) {
            throw lines.getLast()
                    .origin()
                    .fault("the list ends with rank " + (lines.size() - 1) + ", but the job has " + pes.getAsInt()
                            + " PEs. Add an entry for each rank, or start fewer PEs.");
        }
        return lines.subList(0, pes.orElse(lines.size()));
    }

    /** The PEs, by rank. */
    static List<MappedPe> map(
            List<RankAssignment> lines, List<HostOccupancy> machines, PlacementPolicies policies, SlotCheck slotCheck) {
        Map<JobHost, HostOccupancy> byHost =
                machines.stream().collect(toMap(machine -> machine.host, machine -> machine));
        List<MappedPe> pes = new ArrayList<>();
        for (RankAssignment line : lines) {
            HostOccupancy machine = requireNonNull(byHost.get(line.host()));
            MappedPe pe = machine.add(machine.cpus);
            pe.binding = line.cpus()
                    .map(list ->
                            list.resolve(machine.host, machine.usable, policies.unit(), policies.physicalRankfile()));
            slotCheck.host(machine, line.origin().toString());
            pes.add(pe);
        }
        return pes;
    }
}
