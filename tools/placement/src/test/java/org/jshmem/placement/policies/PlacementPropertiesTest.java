package org.jshmem.placement.policies;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostSources;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;

/** What holds on any lopsided machine, under any mapping and ranking. */
class PlacementPropertiesTest {
    @Property(tries = 300, seed = "5")
    void everyPeIsPlacedOnceAndNoCoreIsShared(
            @ForAll("machines") Topology machine,
            @ForAll("mappings") String map,
            @ForAll("rankings") String rank,
            @ForAll @IntRange(min = 1, max = 100) int percent) {
        int cores = machine.parts(TopologyLevel.CORE).size();
        int pes = Math.max(1, 3 * cores * percent / 100);
        List<Placement> placements;
        try {
            placements = new PlacementRequest(
                            new HostSources(Map.of(), Optional.empty(), Optional.of("n[1-3]:*"), Optional.empty(), "me")
                                    .read(),
                            OptionalInt.of(pes),
                            new PlacementPolicies(
                                    MapPolicy.parse(map),
                                    Optional.of(RankPolicy.parse(rank)),
                                    BindPolicy.parse("core"),
                                    false,
                                    false))
                    .place(_ -> machine);
        } catch (Fault e) {
            // Only dealing PEs evenly to packages of unequal size can overfill one.
            assertThat(map).startsWith("socket");
            assertThat(e).hasMessageStartingWith("Cannot bind");
            return;
        }
        assertThat(placements.stream().mapToInt(Placement::rank).toArray())
                .isEqualTo(IntStream.range(0, pes).toArray());
        for (List<Placement> onHost :
                placements.stream().collect(groupingBy(Placement::host)).values()) {
            CpuSet taken = CpuSet.EMPTY;
            for (Placement pe : onHost) {
                CpuSet cpus = pe.cpus().orElseThrow();
                assertThat(machine.cpus().minus(taken).containsAll(cpus)).isTrue();
                taken = taken.or(cpus);
            }
        }
    }

    @Provide
    Arbitrary<Topology> machines() {
        return Arbitraries.integers()
                .between(1, 3)
                .array(int[].class)
                .ofMinSize(1)
                .ofMaxSize(5)
                .array(int[][].class)
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(TestMachines::of);
    }

    @Provide
    Arbitrary<String> mappings() {
        return Arbitraries.of(
                "", "slot", "node", "board", "core", "core:span", "socket", "socket:span", "dist:device=auto");
    }

    @Provide
    Arbitrary<String> rankings() {
        return Combinators.combine(
                        Arbitraries.of("slot", "node", "numa", "l2cache", "core", "hwthread"),
                        Arbitraries.of("", ":span", ":fill"))
                .as(String::concat);
    }
}
