package org.jshmem.report;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;
import org.jshmem.report.PhaseView.PeShare;

/** One point loop or handler, on all PEs that gave it a point or a message. */
record WorkAcrossPes(String name, SortedMap<Integer, WorkTotal> byRank) {
    /** The most time-consuming first. */
    static List<WorkAcrossPes> in(PhaseView view, WorkKind kind) {
        Map<String, WorkAcrossPes> byName = new TreeMap<>();
        for (PeShare part : view.parts()) {
            for (WorkTotal work : part.phase().work()) {
                if (work.kind() == kind && work.items() > 0) {
                    byName.computeIfAbsent(work.name(), name -> new WorkAcrossPes(name, new TreeMap<>()))
                            .byRank
                            .put(part.rank(), work);
                }
            }
        }
        return byName.values().stream()
                .sorted(Comparator.comparingLong(WorkAcrossPes::nanos).reversed())
                .toList();
    }

    /** For a table: "loop at Heat.java:12". */
    String title() {
        return name.replaceFirst("^the ", "");
    }

    long nanos() {
        return byRank.values().stream().mapToLong(WorkTotal::nanos).sum();
    }

    long items() {
        return byRank.values().stream().mapToLong(WorkTotal::items).sum();
    }

    long of(int rank, ToLongFunction<WorkTotal> measure) {
        WorkTotal work = byRank.get(rank);
        return work == null ? 0 : measure.applyAsLong(work);
    }

    int slowestPe() {
        return Collections.max(byRank.keySet(), Comparator.comparingLong(rank -> of(rank, WorkTotal::nanos)));
    }

    /** The PEs on which a loop ran as plain Java to the end. */
    List<Integer> plainPes() {
        return byRank.keySet().stream()
                .filter(rank -> of(rank, work -> work.isCompiled() ? 1 : 0) == 0)
                .toList();
    }

    /** "yes", "no" or "on 3 of 4 PEs". */
    String compiled() {
        int plain = plainPes().size();
        return plain == 0
                ? "yes"
                : plain == byRank.size() ? "no" : "on " + (byRank.size() - plain) + " of " + byRank.size() + " PEs";
    }

    /** Why a loop was not compiled on the first PE where it was not; empty if it was on all. */
    String whyPlain() {
        return byRank.values().stream()
                .filter(work -> !work.isCompiled())
                .map(work -> work.outcome().replaceFirst("^not compiled: ", ""))
                .findFirst()
                .orElse("");
    }
}
