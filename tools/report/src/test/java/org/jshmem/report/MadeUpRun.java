package org.jshmem.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileWriter;
import org.jshmem.monitoring.profile.RankList;
import org.jshmem.monitoring.profile.RunConditions;
import org.jshmem.monitoring.profile.TaskTotal;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.TimeSplit;
import org.jshmem.monitoring.profile.WaitKind;

/** Writes the files of a run with chosen counts. Each phase lasts a second; PEs of one host use shm. */
final class MadeUpRun {
    static final long MILLIS = 1_000_000;

    private final List<String> hosts;
    private final List<IntFunction<PhaseProfile>> phases = new ArrayList<>();
    private String network = "tcp";
    private IntFunction<EarlyEnd> earlyEnds;
    private IntFunction<RunConditions> conditions = _ -> new RunConditions(true, false, "");

    MadeUpRun(int pes, IntFunction<String> host) {
        this.hosts = IntStream.range(0, pes).mapToObj(host).toList();
    }

    static PeerTraffic flow(int peer, OperationKind operation, long count, long bytes) {
        return new PeerTraffic(peer, operation, PowerOfTwoHistogram.of(count, bytes));
    }

    MadeUpRun phase(String name, IntFunction<List<PeerTraffic>> flows, IntFunction<Integer> barrierMillis) {
        return phase(name, flows, "barrier", CollectivePattern.ALL_TO_ALL, barrierMillis);
    }

    /** A phase in which all PEs call one collective ten times. */
    MadeUpRun phase(
            String name,
            IntFunction<List<PeerTraffic>> flows,
            String routine,
            CollectivePattern shape,
            IntFunction<Integer> millis) {
        WaitKind wait = routine.equals("barrier") ? WaitKind.BARRIER : WaitKind.COLLECTIVE;
        TeamName world = new TeamName(
                TeamName.WORLD, RankList.format(IntStream.range(0, hosts.size()).toArray()));
        phases.add(pe -> {
            long nanos = millis.apply(pe) * MILLIS;
            return new PhaseProfile(
                    name,
                    1000 * MILLIS,
                    flows.apply(pe).stream()
                            .sorted(Comparator.comparingInt(PeerTraffic::peer))
                            .toList(),
                    Map.of(wait, PowerOfTwoHistogram.of(10, nanos / 10)),
                    List.of(new TeamTotal(world, routine, shape, 10, nanos, 10, 0, TimeSplit.allWaiting(nanos))),
                    List.of(),
                    TaskTotal.NONE);
        });
        return this;
    }

    /** A phase in which every PE waits once in each of some kinds, for so many milliseconds. */
    MadeUpRun waits(String name, Map<WaitKind, Integer> millis) {
        Map<WaitKind, PowerOfTwoHistogram> waits = new EnumMap<>(WaitKind.class);
        millis.forEach((kind, time) -> waits.put(kind, PowerOfTwoHistogram.of(1, time * MILLIS)));
        phases.add(_ -> new PhaseProfile(name, 1000 * MILLIS, List.of(), waits, List.of(), List.of(), TaskTotal.NONE));
        return this;
    }

    MadeUpRun phase(String name, IntFunction<MadeUpPhase> phase) {
        phases.add(pe -> phase.apply(pe).build(name, hosts.size()));
        return this;
    }

    MadeUpRun over(String transport) {
        network = transport;
        return this;
    }

    MadeUpRun under(IntFunction<RunConditions> conditions) {
        this.conditions = conditions;
        return this;
    }

    /** A PE that is given null records nothing but that the job failed. */
    MadeUpRun endedEarly(IntFunction<EarlyEnd> ends) {
        earlyEnds = ends;
        return this;
    }

    Profile profile(int pe, long job) {
        List<String> transports = IntStream.range(0, hosts.size())
                .mapToObj(peer -> peer == pe ? "self" : hosts.get(peer).equals(hosts.get(pe)) ? "shm" : network)
                .toList();
        return new Profile(
                new FileOrigin(job, pe, hosts.size(), 1_800_000_000_000_000L + job),
                hosts,
                transports,
                conditions.apply(pe),
                earlyEnds == null,
                earlyEnds == null ? null : earlyEnds.apply(pe),
                phases.stream().map(phase -> phase.apply(pe)).toList());
    }

    /** A higher job number is a later run. */
    RecordedRun write(Path name, long job) throws IOException {
        for (int pe = 0; pe < hosts.size(); pe++) {
            Profile profile = profile(pe, job);
            String text = OpenMpiFormat.format(profile);
            Files.writeString(FileKind.OPEN_MPI.of(name, pe), text);
            Files.writeString(
                    FileKind.PROFILE.of(name, pe),
                    ProfileWriter.format(profile, text.lines().count()));
        }
        return RecordedRun.read(RunFiles.find(name));
    }
}
