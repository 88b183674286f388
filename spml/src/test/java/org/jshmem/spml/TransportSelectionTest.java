package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jshmem.bootstrap.threads.ThreadJobState;
import org.jshmem.mca.Settings;
import org.jshmem.topology.PeSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransportSelectionTest {
    private final Set<String> events = ConcurrentHashMap.newKeySet();

    @TempDir
    Path folder;

    private TransportComponent fake(String name, int priority, BiPredicate<Integer, Integer> reaches) {
        return new TransportComponent() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public int priority(Settings settings) {
                return priority;
            }

            @Override
            public Transport open(PeEnvironment me) {
                events.add("open " + name + me.rank());
                return new Transport() {
                    @Override
                    public String card() {
                        return "card";
                    }

                    @Override
                    public Optional<String> tryReach(int pe, String card) {
                        return reaches.test(me.rank(), pe) ? Optional.empty() : Optional.of("too far for " + name);
                    }

                    @Override
                    public Endpoint endpoint(TrafficClass traffic) {
                        throw new AssertionError("selection needs no endpoint");
                    }

                    @Override
                    public void close() {
                        events.add("close " + name + me.rank());
                    }
                };
            }
        };
    }

    private void run(
            IntFunction<Map<String, String>> given, List<TransportComponent> installed, SpmlJob.SpmlBody body) {
        SpmlJob.run(
                ThreadJobState.create(3),
                rank -> job -> {
                    Map<String, String> values = new HashMap<>(given.apply(rank));
                    values.put("memheap_dir", folder.toString());
                    Settings settings = Settings.of(values);
                    return Spml.start(job, settings, PeSite.settle(settings), installed);
                },
                body);
    }

    private static String routes(Spml spml) {
        return String.join(" ", IntStream.range(0, 3).mapToObj(spml::transport).toList());
    }

    @Test
    void theBestTransportThatReachesBothWaysWinsEachPair() {
        // Between PEs 0 and 2, "near" reaches in one direction only.
        TransportComponent near = fake("near", 100, (from, to) -> from + to == 1 || from == 0);
        List<String> expected = List.of("self near far", "near self far", "far far self");
        run(_ -> Map.of(), List.of(fake("far", 20, (_, _) -> true), near), spml -> {
            assertThat(routes(spml)).isEqualTo(expected.get(spml.environment().rank()));
            SpmlJob.meet(spml);
            assertThat(events).contains("close near2").doesNotContain("close near0", "close far2");
            assertThat(folder).isEmptyDirectory();
        });
        assertThat(events).contains("close near0", "close far2");
    }

    @Test
    void aTransportThatNoPeerNeedsOrThatDeclinesIsNeverOpened() {
        List<TransportComponent> installed = List.of(
                fake("far", 20, (_, _) -> true), fake("near", 100, (_, _) -> true), fake("off", -1, (_, _) -> true));
        run(_ -> Map.of(), installed, spml -> assertThat(routes(spml)).doesNotContain("far"));
        assertThat(events).allMatch(event -> event.contains("near"));
    }

    @Test
    void anUnreachedPeerStopsTheJobWithEachComponentsReason() {
        List<TransportComponent> installed = List.of(
                fake("near", 100, (_, _) -> false), fake("mid", 50, (_, _) -> false), fake("far", 1, (_, _) -> true));
        assertThatThrownBy(() -> run(_ -> Map.of("spml", "^far"), installed, _ -> {}))
                .hasMessageContainingAll(
                        "No transport joins PE", "near: too far for near", "mid: too far for mid", "spml=^far");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void pesThatDisagreeOnASettingAreStopped() {
        List<TransportComponent> installed = List.of(fake("far", 20, (_, _) -> true));
        assertThatThrownBy(() -> run(rank -> rank == 2 ? Map.of("spml", "far") : Map.of(), installed, _ -> {}))
                .hasMessageContaining("disagree on the setting spml: PE 0 has the default and PE 2 has 'far'");
    }
}
