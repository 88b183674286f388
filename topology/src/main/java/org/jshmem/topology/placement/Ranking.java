package org.jshmem.topology.placement;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Level;
import org.jshmem.topology.placement.Machine.Pe;

/** Numbers mapped PEs. Every policy deals ranks to queues of PEs, one queue for each host or object. */
final class Ranking {
    private final Set<Pe> ranked = new LinkedHashSet<>();

    private Ranking() {}

    /** All PEs, by rank. */
    static List<Pe> rank(List<Machine> machines, RankPolicy policy) {
        Ranking ranking = new Ranking();
        boolean acrossHosts =
                switch (policy.kind()) {
                    case SLOT -> false;
                    case NODE, BOARD -> true;
                    case OBJECT -> policy.order() == RankPolicy.Order.SPAN;
                };
        List<Iterator<Pe>> queues = new ArrayList<>();
        for (Machine machine : machines) {
            for (Iterator<Pe> queue : queues(machine, policy.level())) {
                queues.add(queue);
                if (!acrossHosts && policy.order() == RankPolicy.Order.FILL) {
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
    private static List<Iterator<Pe>> queues(Machine machine, Optional<Level> level) {
        List<Iterator<Pe>> queues = new ArrayList<>();
        for (CpuSet object : machine.pes.isEmpty() ? List.<CpuSet>of() : machine.objectsOrWhole(level)) {
            queues.add(machine.pes.stream()
                    .filter(pe -> pe.place.intersects(object))
                    .iterator());
        }
        return queues;
    }

    /** Ranks one PE from each queue in turn, until no queue is left. */
    private void drain(List<Iterator<Pe>> queues) {
        while (!queues.isEmpty()) {
            List<Iterator<Pe>> alive = new ArrayList<>();
            for (Iterator<Pe> queue : queues) {
                if (rankNext(queue)) {
                    alive.add(queue);
                }
            }
            queues.clear();
            queues.addAll(alive);
        }
    }

    private boolean rankNext(Iterator<Pe> queue) {
        while (queue.hasNext()) {
            if (ranked.add(queue.next())) {
                return true;
            }
        }
        return false;
    }
}
