package org.jshmem.report;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jshmem.report.PhaseView.PeShare;

/** Finds a few PEs that wait for all the rest, where no PE is slower than a typical one. */
final class IdlePeFinding {
    private static final double MIN_SHARE = 0.25;

    private IdlePeFinding() {}

    static Optional<Finding> in(PhaseView view) {
        List<PeShare> pes = SlowPeFinding.comparablePes(view).stream()
                .sorted(Comparator.comparingLong(PeShare::waitForOthers))
                .toList();
        if (pes.isEmpty()) {
            return Optional.empty();
        }
        PeShare typical = pes.get(pes.size() / 2);
        double gap = Math.max(SlowPeFinding.MIN_GAP_NANOS, MIN_SHARE * view.nanos());
        // Negative work means that several threads waited at once, which says nothing of the PE's share.
        List<PeShare> idle = pes.stream()
                .filter(part -> part.waitForOthers() - typical.waitForOthers() >= gap
                        && typical.work() - part.work() >= gap
                        && part.work() >= 0)
                .toList();
        if (idle.isEmpty()) {
            return Optional.empty();
        }
        PeShare idlest = idle.getLast();
        return Optional.of(new Finding(
                Phrases.pes(idle.stream().mapToInt(PeShare::rank)) + (idle.size() == 1 ? " has" : " have")
                        + " less work than the others",
                "PE " + idlest.rank() + " waits " + Phrases.time(idlest.waitForOthers()) + " ("
                        + Phrases.percent(idlest.waitForOthers(), view.nanos()) + " of the time), and a typical PE "
                        + Phrases.time(typical.waitForOthers()) + ". Share the work more evenly."));
    }
}
