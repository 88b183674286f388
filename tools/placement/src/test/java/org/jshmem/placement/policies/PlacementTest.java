package org.jshmem.placement.policies;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostSources;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables have hosts, PEs, --map-by, --rank-by and --bind-to, then each rank's host and CPUs. */
class PlacementTest {
    @TempDir
    private Path folder;

    private Function<JobHost, Topology> topologies = _ -> TestMachines.DUAL;
    private Optional<Path> hostfile = Optional.empty();
    private Optional<Path> rankfile = Optional.empty();
    private boolean oversubscribe;
    private boolean physical;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2,b:2     | 3 | slot               |   | core     | a0-1 a2-3 b0-1
            a:1,b:4,c:4 | 5 | node               |   |          | a b c b b
            a:1,b:2     | 6 | slot:oversubscribe |   |          | a a a b b b
            a:1,b:3     | 6 | node:oversubscribe |   |          | a b a b a b
            a:3,b:1     | 4 | socket             |   |          | a0-5 a6-11 a0-5 b0-5
            a:3         | 3 | socket             |   | core     | a0-1 a6-7 a2-3
            a:4,b:4     | 3 | socket:span        |   | core     | a0-1 a6-7 b0-1
            a:4,b:4     | 4 | board:span         | slot |       | a a b b
            a:2         | 2 | core               |   | hwthread | a0 a2
            a:3         | 3 | hwthread           |   |          | a0 a1 a2
            a:2         | 2 | core               |   | numa     | a0-5 a0-5
            a:2         | 2 | l3cache            |   | core     | a0-1 a2-3
            a:2         | 2 | l3cache            |   |          | a a
            a:2         | 2 | slot               |   | l2cache:if-supported | a a
            a:2         | 2 | core               |   | board    | a a
            a:*,b:*     |   | ppr:1:socket       |   |          | a0-5 a6-11 b0-5 b6-11
            a:*,b:*     | 3 | ppr:2:socket       |   | core     | a0-1 a2-3 a6-7
            a:*,b:*     |   | ppr:2:node         |   |          | a a b b
            a:2         | 2 | socket:PE=2        |   |          | a0-3 a6-9
            a:*         |   | slot:PE=2          |   |          | a0-3 a4-7 a8-11
            a:2         | 2 | slot:PE=3:hwtcpus  |   |          | a0-2 a3-5
            a:4         | 4 | dist:device=eth0   |   | core     | a6-7 a8-9 a10-11 a0-1
            a:1         | 1 | dist:device=auto   |   |          | a6-11
            a:2         | 2 | dist:device=br0    |   |          | a a
            a,login     |   | slot               |   |          | login a
            a,login     |   | slot:nolocal       |   |          | a
            a,b:2,a     |   | seq                |   | core     | a0-1 b0-1 b2-3 a2-3
            a:2         | 2 | :pe-list=1,4       |   |          | a2-3,8-9 a2-3,8-9
            a:2         | 2 | :pe-list=4,1       |   | cpu-list:ordered | a8-9 a2-3
            a:2         | 2 | core:pe-list=1,4   |   |          | a2-3 a8-9
            a:3         | 3 | core:pe-list=1,4   |   |          | a2-3,8-9 a2-3,8-9 a2-3,8-9
            a:2         | 2 |                    |   | core     | a0-1 a2-3
            a:3         | 3 |                    |   | core     | a0-1 a6-7 a2-3
            a:4,b:2     |   | socket | socket      | core       | a0-1 a6-7 a2-3 a8-9 b0-1 b6-7
            a:4,b:2     |   | socket | socket:fill | core       | a0-1 a2-3 a6-7 a8-9 b0-1 b6-7
            a:4,b:2     |   | socket | fill        | core       | a0-1 a2-3 a6-7 a8-9 b0-1 b6-7
            a:4,b:2     |   | socket | socket:span | core       | a0-1 a6-7 b0-1 b6-7 a2-3 a8-9
            a:4,b:2     |   | socket | span        | core       | a0-1 a6-7 b0-1 b6-7 a2-3 a8-9
            a:4,b:2     |   | socket | node        | core       | a0-1 b0-1 a6-7 b6-7 a2-3 a8-9
            a:4,b:2     |   | socket | board       | core       | a0-1 b0-1 a6-7 b6-7 a2-3 a8-9
            a:5         |   | core   | numa        | core       | a0-1 a6-7 a2-3 a8-9 a4-5
            a:4         |   | numa   | core        | core       | a0-1 a2-3 a6-7 a8-9
                        | 7 |                    |   |          | login login login login login login login
            a:7         | 7 | core               |   |          | a a a a a a a
            a:1         | 2 | core:oversubscribe |   |          | a a
            a:7         | 7 | slot               |   | core:overload-allowed | a0-1 a2-3 a4-5 a6-7 a8-9 a10-11 a0-1
            """)
    void places(String hosts, Integer pes, String map, String rank, String bind, String expected) {
        assertThat(place(hosts, pes, map, rank, bind)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2,b:1 | 4 |                  |      |         | Too few slots for 4 PEs: the hosts have 3 (a:2, b:1)
            a:*     | 7 |                  |      |         | the hosts have 6
                    | 7 | :nooversubscribe |      |         | the hosts have 6
            a       | 0 |                  |      |         | from 1 to 65536
            a:7     | 7 | slot             |      | core    | they need 7 cores, and it has 6
            a:4     | 4 | slot:PE=2        |      |         | they need 8 cores
            a:4     | 4 | ppr:4:socket     |      | core    | some part of it
            a       | 1 | core:PE=2        |      |         | map by slot or by a larger object
            a:*     | 3 | ppr:1:socket     |      |         | places 2 PEs on these hosts, not 3
            a       |   | ppr:2:node       |      |         | puts 2 PEs on a, which has 1
            a       |   | ppr:1:l2cache    |      |         | a has no l2cache
            a       | 1 |                  |      | l2cache | if-supported
            a       | 1 | slot:PE=2        |      | socket  | conflict
            a       | 1 | slot:PE=2        |      | none    | conflict
            a       | 1 | seq              | node |         | --rank-by conflicts
            a,b     | 3 | seq              |      |         | ends with rank 1
                    | 1 | seq              |      |         | needs a host for each rank
                    | 1 | slot:nolocal     |      |         | leaves no host
            a       | 1 | dist             |      |         | needs a network device
            a       | 1 | dist:device=eht0 |      |         | Did you mean eth0?
            a       | 1 | :pe-list=6       |      |         | has only 0-5
            a       | 1 |                  |      | cpu-list | --cpu-list
            """)
    void refuses(String hosts, Integer pes, String map, String rank, String bind, String reason) {
        assertThatThrownBy(() -> place(hosts, pes, map, rank, bind))
                .isInstanceOf(Fault.class)
                .hasMessageContaining(reason);
    }

    @Test
    void tooFewSlotsAreRefusedBeforeAnyHostIsAsked() {
        assertThatThrownBy(() -> request("a,b", 3, null, null, null)).hasMessageContaining("Too few slots");
    }

    @Test
    void aCgroupThatAllowsOneThreadOfEachCoreGetsThoseThreads() {
        topologies = _ -> TestMachines.DUAL.within(CpuSet.parse("1,3,5,7,9,11"));
        assertThat(place("a:*", null, "core", null, "core")).isEqualTo("a1 a3 a5 a7 a9 a11");
    }

    @Test
    void unequalCoresAllCount() {
        topologies = _ -> TestMachines.of(new int[] {2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1});
        assertThat(request("a:*", 16, null, null, null).place(topologies)).hasSize(16);
        assertThat(place("a:*", 16, null, null, "core")).contains("a14-15 a16 ").endsWith("a23");
    }

    @Test
    void aFullObjectPassesItsPesOn() {
        topologies = _ -> TestMachines.of(new int[] {1, 1, 1}, new int[] {1});
        assertThat(place("a:*", 4, "socket", "slot", "socket")).isEqualTo("a0-2 a3 a0-2 a0-2");
        assertThat(place("a:*", 4, null, null, "core")).isEqualTo("a0 a3 a1 a2");
    }

    @Test
    void hostsMayDiffer() {
        topologies = host -> host.name().equals("a") ? TestMachines.of(new int[] {4}) : TestMachines.DUAL;
        assertThat(place("a:*,b:*", 3, "socket", null, "core")).isEqualTo("a0-3 b0-1 b6-7");
    }

    @Test
    void theFlagAllowsOverloadButNotMoreThanMaxSlots() throws IOException {
        topologies = _ -> TestMachines.of(new int[] {1});
        oversubscribe = true;
        hostfile = write("a slots=1 max_slots=1\nb slots=1 max_slots=3");
        assertThat(place(null, 4, "slot", null, "core")).isEqualTo("a0 b0 b0 b0");
        assertThatThrownBy(() -> place(null, 5, "slot", null, null)).hasMessageContaining("Raise max_slots");
    }

    @Test
    void whereBindingIsImpossibleOnlyARequestForItFails() {
        topologies = _ -> new Topology("", 0, TestMachines.DUAL.parts(), List.of(), List.of(), BindingMethod.NONE);
        assertThat(place("a", 1, "core", null, null)).isEqualTo("a");
        assertThat(place("a", 1, null, null, "core:if-supported")).isEqualTo("a");
        assertThatThrownBy(() -> place("a", 1, null, null, "core")).hasMessageContaining("needs Linux");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4       | false | 8-9
            0-1,5   | false | 0-3,10-11
            0:0,1   | false | 0-3
            1:1-2   | false | 8-11
            1:*     | false | 6-11
            S1      | false | 6-11
            0:0;1:0 | false | 0-1,6-7
            1:0:1   | false | 7
            5       | true  | 4-5
            11:2    | true  | 8-9
            """)
    void readsARankfilesCpus(String slots, boolean physical, String cpus) throws IOException {
        this.physical = physical;
        rankfile = write("rank 1=+n0 slot=" + slots + "\nrank 0=b slot=0");
        assertThat(place("a,b", null, "rankfile", null, null)).isEqualTo("b0-1 a" + cpus);
    }

    @Test
    void aRankfileIsCheckedAgainstTheHosts() throws IOException {
        rankfile = write("rank 0=a slot=0\nrank 1=a slot=1:3");
        assertThat(place(null, 1, "rankfile", null, null)).isEqualTo("a0-1");
        assertThatThrownBy(() -> place(null, null, "rankfile", null, null))
                .hasMessageContaining("list:2: that package of a has no core 3. Choose from 0-2");
        assertThatThrownBy(() -> place(null, 3, "rankfile", null, null)).hasMessageContaining("list:2: the list ends");
    }

    @Test
    void onlySeqReadsAHostfilesCpus() throws IOException {
        hostfile = write("b 1\na\nb 1:0-1");
        assertThat(place(null, null, "seq", null, null)).isEqualTo("b2-3 a b6-9");
        assertThatThrownBy(() -> place(null, 1, null, null, null)).hasMessageContainingAll("list:1:", "slots=N");
    }

    private Optional<Path> write(String text) throws IOException {
        return Optional.of(Files.writeString(folder.resolve("list"), text));
    }

    private PlacementRequest request(String hosts, Integer pes, String map, String rank, String bind) {
        return new PlacementRequest(
                new HostSources(Map.of(), hostfile, Optional.ofNullable(hosts), rankfile, "login").read(),
                pes == null ? OptionalInt.empty() : OptionalInt.of(pes),
                new PlacementPolicies(
                        MapPolicy.parse(map == null ? "" : map),
                        Optional.ofNullable(rank).map(RankPolicy::parse),
                        BindPolicy.parse(bind == null ? "" : bind),
                        oversubscribe,
                        physical));
    }

    private String place(String hosts, Integer pes, String map, String rank, String bind) {
        return request(hosts, pes, map, rank, bind).place(topologies).stream()
                .map(pe -> pe.host().name() + pe.cpus().map(CpuSet::toString).orElse(""))
                .collect(joining(" "));
    }
}
