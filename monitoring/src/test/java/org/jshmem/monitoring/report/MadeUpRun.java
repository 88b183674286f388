package org.jshmem.monitoring.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.Flow;
import org.jshmem.monitoring.profile.Histogram;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.profile.Origin;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileWriter;
import org.jshmem.monitoring.profile.RankList;
import org.jshmem.monitoring.profile.Shape;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.Wait;

/** Writes the files of a run with chosen counts. Each phase lasts a second; PEs of one host use shm. */
final class MadeUpRun {
    static final long MILLIS = 1_000_000;

    private final List<String> hosts;
    private final List<IntFunction<Phase>> phases = new ArrayList<>();

    MadeUpRun(int pes, IntFunction<String> host) {
        this.hosts = IntStream.range(0, pes).mapToObj(host).toList();
    }

    static Flow flow(int peer, Operation operation, long count, long bytes) {
        return new Flow(peer, operation, Histogram.of(count, bytes));
    }

    MadeUpRun phase(String name, IntFunction<List<Flow>> flows, IntFunction<Integer> barrierMillis) {
        return phase(name, flows, "barrier", Shape.ALL_TO_ALL, barrierMillis);
    }

    /** A phase in which all PEs call one collective ten times. */
    MadeUpRun phase(
            String name, IntFunction<List<Flow>> flows, String routine, Shape shape, IntFunction<Integer> millis) {
        Wait wait = routine.equals("barrier") ? Wait.BARRIER : Wait.COLLECTIVE;
        TeamName world = new TeamName(
                TeamName.WORLD, RankList.format(IntStream.range(0, hosts.size()).toArray()));
        phases.add(pe -> {
            long nanos = millis.apply(pe) * MILLIS;
            return new Phase(
                    name,
                    1000 * MILLIS,
                    flows.apply(pe).stream()
                            .sorted(Comparator.comparingInt(Flow::peer))
                            .toList(),
                    Map.of(wait, Histogram.of(10, nanos / 10)),
                    List.of(new TeamTotal(world, routine, shape, 10, nanos, 10, 0)));
        });
        return this;
    }

    Profile profile(int pe, long job) {
        List<String> transports = IntStream.range(0, hosts.size())
                .mapToObj(peer -> peer == pe ? "self" : hosts.get(peer).equals(hosts.get(pe)) ? "shm" : "tcp")
                .toList();
        return new Profile(
                new Origin(job, pe, hosts.size(), 1_800_000_000_000_000L + job),
                hosts,
                transports,
                true,
                phases.stream().map(phase -> phase.apply(pe)).toList());
    }

    /** A higher job number is a later run. */
    Run write(Path name, long job) throws IOException {
        for (int pe = 0; pe < hosts.size(); pe++) {
            Profile profile = profile(pe, job);
            String text = OpenMpiFormat.format(profile);
            Files.writeString(FileKind.OPEN_MPI.of(name, pe), text);
            Files.writeString(
                    FileKind.PROFILE.of(name, pe),
                    ProfileWriter.format(profile, text.lines().count()));
        }
        return Run.read(RunFiles.find(name));
    }
}
