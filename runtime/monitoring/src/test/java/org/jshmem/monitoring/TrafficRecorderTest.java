package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileReader;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficRecorderTest {
    private static final Map<String, String> ON = Map.of("monitoring_enable", "1");

    @TempDir
    Path folder;

    private static TrafficRecorder recorder(Spml spml) {
        return new CallObserver(spml).recorder();
    }

    @Test
    void isAbsentWhenOff() {
        SpmlJob.run(2, Map.of(), spml -> {
            assertThat(spml.interposers()).isEmpty();
            assertThat(spml.open(TrafficClass.DEFAULT).direct(1)).isNotNull();
        });
    }

    @ParameterizedTest
    @CsvSource({"monitoring_enable,2", "monitoring_filename,x", "monitoring_trace,1", "monitoring_enable_output,1"})
    void askingForAnyResultTurnsItOnUnlessItIsTurnedOff(String name, String value) {
        Settings settings = Settings.of(Map.of(name, value));
        Settings off = settings.with(Map.of("monitoring_enable", "0"), "the test");

        assertThat(new MonitoringComponent().priority(settings)).isGreaterThan(1000);
        assertThat(new MonitoringComponent().priority(off)).isNegative();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void writesExactCountsInOpenMpisFormat(String transport) throws IOException {
        Map<String, String> settings = Map.of("spml", transport, "monitoring_filename", folder + "/run");
        SpmlJob.run(3, settings, spml -> {
            long at = SpmlJob.allocate(spml, 4096);
            if (spml.environment().rank() == 1) {
                Port port = spml.open(TrafficClass.DEFAULT);
                port.store(2, at, 8, 42);
                port.put(2, at + 8, new byte[1000], 0, 1000);
                port.putSignal(2, at + 8, new byte[24], 0, 24, at + 2048, AtomicOp.SET, 1);
                port.update(2, at, 8, AtomicOp.ADD, 1);
                port.quiet();
                assertThat(port.load(2, at, 8)).isEqualTo(43);
                port.getNbi(0, at, new byte[100], 0, 100);
                port.fetch(0, at, 4, AtomicOp.ADD, 1, 0);
                port.quiet();
                // This port's PE 0 is the world's PE 2.
                Port library = spml.open(TrafficClass.INTERNAL, new int[] {2, 1});
                library.store(0, at, 2, 1);
                library.quiet();
                CallObserver observer = new CallObserver(spml);
                MonitoredTeam world = new MonitoredTeam(TeamName.WORLD, new int[] {0, 1, 2}, 1);
                observer.collective(world, CollectiveCall.REDUCE, 80, -1).close();
                observer.collective(world, CollectiveCall.BROADCAST, 16, 1).close();
                observer.collective(world, CollectiveCall.BROADCAST, 16, 0).close();
                observer.collective(
                                new MonitoredTeam(TeamName.SPLIT, new int[] {2, 1, 0}, 1), CollectiveCall.INSCAN, 8, -1)
                        .close();
            }
        });

        assertThat(Files.readString(folder.resolve("run.1.prof")))
                .isEqualTo("""
                # POINT TO POINT
                E\t1\t1\t0 bytes\t0 msgs sent\t0%s
                I\t1\t2\t2 bytes\t1 msgs sent\t0,0,1%s
                # OSC
                S\t1\t0\t4 bytes\t2 msgs sent
                R\t1\t0\t104 bytes\t2 msgs sent
                S\t1\t2\t1040 bytes\t5 msgs sent
                R\t1\t2\t8 bytes\t1 msgs sent
                # COLLECTIVES
                C\t1\t0\t104 bytes\t3 msgs sent
                C\t1\t2\t96 bytes\t2 msgs sent
                D\tSHMEM_TEAM_WORLD\tprocs: 0,1,2
                O2A\t1\t32 bytes\t1 msgs sent
                A2O\t1\t0 bytes\t0 msgs sent
                A2A\t1\t160 bytes\t1 msgs sent
                D\tteam 2,1,0\tprocs: 2,1,0
                O2A\t1\t0 bytes\t0 msgs sent
                A2O\t1\t0 bytes\t0 msgs sent
                A2A\t1\t8 bytes\t1 msgs sent
                """.formatted(",0".repeat(65), ",0".repeat(63)));
        Profile profile = ProfileReader.read(folder.resolve("run.1.jprof")).profile();
        assertThat(profile.transports()).containsExactly(transport, "self", transport);
        assertThat(profile.finished()).isTrue();
        assertThat(folder.toFile().list()).hasSize(6);
    }

    @Test
    void wrapsAnEndpointThatItHasNeverHeardOf() {
        SpmlJob.run(1, ON, spml -> {
            List<String> calls = new ArrayList<>();
            Endpoint future = (Endpoint) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Endpoint.class}, (_, method, _) -> {
                        calls.add(method.getName());
                        return 7L;
                    });
            Endpoint wrapped = recorder(spml).wrap(future, TrafficClass.CONTEXT);

            assertThat(wrapped.load(0, 0, 4)).isEqualTo(7);
            wrapped.flush(0);
            wrapped.quiet();
            wrapped.close();

            assertThat(calls).containsExactly("load", "flush", "quiet", "close");
            assertThat(recorder(spml).phase(PhaseProfile.FIRST).flows())
                    .containsExactly(new PeerTraffic(0, OperationKind.GET, PowerOfTwoHistogram.of(1, 4)));
        });
    }

    @ParameterizedTest
    @CsvSource({
        "missing/run, its folder does not exist",
        "file/run, Not a directory",
        "taken, it is a folder",
    })
    void refusesAnUnwritablePathBeforeTheProgramRuns(String name, String reason) throws IOException {
        Files.createFile(folder.resolve("file"));
        Files.createDirectory(folder.resolve("taken.0.prof"));
        AtomicBoolean ran = new AtomicBoolean();

        assertThatThrownBy(() -> SpmlJob.run(1, Map.of("monitoring_filename", folder + "/" + name), _ -> ran.set(true)))
                .isInstanceOf(Fault.class)
                .hasMessageContainingAll(name + ".0.prof", reason, "monitoring_filename");
        assertThat(ran).isFalse();
    }

    @Test
    void keepsAnEarlierProfileUntilTheEndAndMarksAFailedRun() throws IOException {
        Path file = Files.writeString(folder.resolve("run.0.jprof"), "earlier");

        assertThatThrownBy(() -> SpmlJob.run(1, Map.of("monitoring_filename", folder + "/run"), _ -> {
                    throw new IllegalStateException(Files.readString(file));
                }))
                .hasMessage("earlier");
        assertThat(ProfileReader.read(file).profile().finished()).isFalse();
    }

    @Test
    void boundsPhasesAndTeamsAndLosesNoCount() {
        SpmlJob.run(1, ON, spml -> {
            CallObserver observer = new CallObserver(spml);
            for (int i = 0; i < PhaseCounters.MAX_TEAMS + 5; i++) {
                observer.collective(new MonitoredTeam("team " + i, new int[] {0}, 0), CollectiveCall.BARRIER, 0, -1)
                        .close();
            }
            Port port = spml.open(TrafficClass.DEFAULT);
            long at = SpmlJob.allocate(spml, 8);
            for (int i = 1; i < TrafficRecorder.MAX_PHASES + 9; i++) {
                recorder(spml).enter("step " + i);
                port.store(0, at, 8, i);
            }

            assertThat(recorder(spml).phase(PhaseProfile.FIRST).teams())
                    .hasSize(PhaseCounters.MAX_TEAMS + 1)
                    .anyMatch(total -> total.team().equals(TeamName.OTHERS) && total.calls() == 5);
            assertThat(recorder(spml).phaseNames()).hasSize(TrafficRecorder.MAX_PHASES + 1);
            assertThat(recorder(spml).phase(TrafficRecorder.OTHER_PHASES).flows())
                    .containsExactly(new PeerTraffic(0, OperationKind.PUT, PowerOfTwoHistogram.of(9, 8)));
        });
    }
}
