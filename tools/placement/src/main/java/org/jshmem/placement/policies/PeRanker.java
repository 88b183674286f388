package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jshmem.placement.policies.HostOccupancy.MappedPe;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.TopologyLevel;

/** Numbers mapped PEs. Every policy deals ranks to queues of PEs, one queue for each host or object. */
final class PeRanker {
    private final Set<MappedPe> ranked = new LinkedHashSet<>();

    private PeRanker() {}

    /** All PEs, by rank. */
    static List<MappedPe> rank(List<HostOccupancy> machines, RankPolicy policy) {
        PeRanker ranking = new PeRanker();
        boolean acrossHosts =
                switch (policy.kind()) {
                    case SLOT -> false;
                    case NODE, BOARD -> true;
                    case OBJECT -> policy.order() == RankPolicy.RankOrder.SPAN;
                };
        List<Iterator<MappedPe>> queues = new ArrayList<>();
        for (HostOccupancy machine : machines) {
            for (Iterator<MappedPe> queue : queues(machine, policy.level())) {
                queues.add(queue);
                if (!acrossHosts && policy.order() == RankPolicy.RankOrder.FILL) {
                    ranking.drain(queues);
                }
            }
            if (!acrossHosts) {
                ranking.drain(queues);
                ranking.ranked.addAll(machine.pes);
            }
        }
        ranking.drain(queues);
        // A PE is in no queue when its CPUs lack the level, as CPUs without a NUMA node do.
        machines.forEach(machine -> ranking.ranked.addAll(machine.pes));
        return List.copyOf(ranking.ranked);
    }

    /** A PE waits in the queue of every object that its place overlaps. */
    private static List<Iterator<MappedPe>> queues(HostOccupancy machine, Optional<TopologyLevel> level) {
        List<Iterator<MappedPe>> queues = new ArrayList<>();
        for (CpuSet object : machine.pes.isEmpty() ? List.<CpuSet>of() : machine.objectsOrWhole(level)) {
            queues.add(machine.pes.stream()
                    .filter(pe -> pe.place.intersects(object))
                    .iterator());
        }
        return queues;
    }

    /** Ranks one PE from each queue in turn, until no queue is left. */
    private void drain(List<Iterator<MappedPe>> queues) {
        while (!queues.isEmpty()) {
            List<Iterator<MappedPe>> alive = new ArrayList<>();
            for (Iterator<MappedPe> queue : queues) {
                if (rankNext(queue)) {
                    alive.add(queue);
                }
            }
            queues.clear();
            queues.addAll(alive);
        }
    }

    private boolean rankNext(Iterator<MappedPe> queue) {
        while (queue.hasNext()) {
            if (ranked.add(queue.next())) {
                return true;
            }
        }
        return false;
    }
}
