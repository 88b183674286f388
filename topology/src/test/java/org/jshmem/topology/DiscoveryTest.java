package org.jshmem.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.topology.TopologyLevel.CORE;
import static org.jshmem.topology.TopologyLevel.HWTHREAD;
import static org.jshmem.topology.TopologyLevel.L1CACHE;
import static org.jshmem.topology.TopologyLevel.L2CACHE;
import static org.jshmem.topology.TopologyLevel.L3CACHE;
import static org.jshmem.topology.TopologyLevel.NUMA;
import static org.jshmem.topology.TopologyLevel.PACKAGE;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import oshi.hardware.CentralProcessor.LogicalProcessor;

/** One test for each kind of oddity that real machines show. */
class DiscoveryTest {
    private FakeSysfs sys;

    @BeforeEach
    void emptyMachine(@TempDir Path root) {
        sys = new FakeSysfs(root);
    }

    @Test
    void ordersInterleavedPackagesDepthFirst() {
        sys.packages("0,2,4,6 1,3,5,7").cores("0,4 2,6 1,5 3,7");
        assertThat(sys.found(CORE)).isEqualTo("0,4 2,6 1,5 3,7");
        assertThat(sys.found(HWTHREAD)).isEqualTo("0 4 2 6 1 5 3 7");
    }

    @Test
    void diesAndClustersShapeTheOrder() {
        sys.packages("0-3").cores("0 1 2 3").siblings("die_cpus_list", "0,2 1,3");
        assertThat(sys.found(CORE)).isEqualTo("0 2 1 3");
    }

    @Test
    void readsTheMasksOfOldKernelsAndIgnoresEqualLabels() {
        sys.siblings("core_siblings", "0-1 32-33").siblings("thread_siblings", "0-1 32 33");
        List.of(0, 1, 32, 33).forEach(cpu -> sys.cpuFile(cpu, "topology/physical_package_id", -1));
        assertThat(sys.found(PACKAGE)).isEqualTo("0-1 32-33");
        assertThat(sys.found(CORE)).isEqualTo("0-1 32 33");
    }

    @Test
    void fallsBackOnLabelsWithoutMasks() {
        List.of(0, 1, 2).forEach(cpu -> sys.cpuFile(cpu, "topology/physical_package_id", cpu % 2));
        assertThat(sys.found(PACKAGE)).isEqualTo("0,2 1");
        assertThat(sys.found(CORE)).isEqualTo("0 2 1");
    }

    @Test
    void leavesOutOfflineAndUndescribedCpus() {
        sys.twoPackages().cpuFile(1, "online", 0).cpuFile(8, "online", 1);
        assertThat(sys.found(CORE)).isEqualTo("0,4 5 2,6 3,7");
        sys.online("2-3,7-8");
        assertThat(sys.found(PACKAGE)).isEqualTo("2-3,7");
        assertThat(sys.found(NUMA)).isEqualTo("2-3,7");
    }

    @Test
    void takesCacheLevelsFromTheFilesAndSkipsInstructionCaches() {
        sys.packages("0-3").cores("0-1 2 3");
        sys.caches(0, 1, "Instruction", "0-3").caches(1, 2, "Unified", "0-1 2-3");
        sys.caches(2, 1, "Data", "0-1 2 3").caches(3, 4, "Unified", "0-3");
        assertThat(sys.found(L1CACHE)).isEqualTo("0-1 2 3");
        assertThat(sys.found(L2CACHE)).isEqualTo("0-1 2-3");
        assertThat(sys.found(L3CACHE)).isEmpty();
        assertThat(Topology.read(sys.root()).parts(L1CACHE).getFirst().bytes()).isEqualTo(48 * 1024);
    }

    @Test
    void aCacheWithAnEmptyMaskBelongsToItsCore() {
        sys.packages("0-1").cores("0-1").caches(0, 3, "Unified", "0 1");
        sys.cpuFile(0, "cache/index0/shared_cpu_map", "00000000");
        assertThat(sys.found(L3CACHE)).isEqualTo("0-1");
    }

    @Test
    void dropsACacheThatStraddlesNodes() {
        sys.packages("0-5").cores("0 1 2 3 4 5").node(0, "0-2", "10 20").node(1, "3-5", "20 10");
        sys.caches(0, 3, "Unified", "0-1 2-3 4-5");
        assertThat(sys.found(L3CACHE)).isEqualTo("0-1 4-5");
    }

    @Test
    void pairedAmdCoresAreNotThreads() {
        sys.packages("0-1").cores("0-1").cpuFile(0, "topology/core_id", 0).cpuFile(1, "topology/core_id", 1);
        assertThat(sys.found(CORE)).isEqualTo("0-1");
        sys.file("proc/cpuinfo", "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 21\nmodel name\t: Big  One");
        assertThat(sys.found(CORE)).isEqualTo("0 1");
        assertThat(Topology.read(sys.root()).model()).isEqualTo("Big One");
    }

    @Test
    void aKernelWithoutNumaHasOneNode() {
        assertThat(sys.packages("0 1").cores("0 1").found(NUMA)).isEqualTo("0-1");
    }

    @Test
    void readsSparseNodesAndThoseWithoutCpus() {
        sys.packages("0-3").cores("0 1 2 3");
        sys.node(2, "2-3", "10 12 80").node(33, "0-1", "12 10 70").node(250, "", "80 70 10");
        Topology topology = Topology.read(sys.root());
        assertThat(topology.parts(NUMA)).extracting(TopologyPart::id).containsExactly(33, 2);
        assertThat(topology.nodes()).extracting(NumaNode::bytes).containsExactly(1L << 20, 1L << 20, 1L << 20);
        assertThat(topology.distance(33, 250)).isEqualTo(70);
    }

    @Test
    void nodesThatClaimTheSameCpusCountOnce() {
        sys.packages("0-1").cores("0 1").node(0, "0-1", "10 20").node(1, "0-1", "garbage");
        assertThat(sys.found(NUMA)).isEqualTo("0-1");
        assertThat(Topology.read(sys.root()).distance(1, 0)).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cgroup2 /sys/fs/cgroup cgroup2 rw 0 0 | 0::/job/step  | sys/fs/cgroup/job/step/cpuset.cpus.effective
            cgroup2 /sys/fs/cgroup cgroup2 rw 0 0 | 0::/job/step  | sys/fs/cgroup/job/cpuset.cpus.effective
            none /my\\040groups cgroup2 rw 0 0    | 0::/job       | my groups/job/cpuset.cpus.effective
            none /cs cgroup rw,cpuset 0 0         | 3:cpuset:/job | cs/job/cpuset.cpus
            none /cs cgroup rw,cpuset 0 0         | 3:cpuset:/docker/abc | cs/cpuset.cpus
            none /cs cgroup rw,noprefix,cpuset 0 0| 3:cpu,cpuset:/job | cs/job/cpus
            none /dev/cpuset cpuset rw 0 0        | 3:cpuset:/job | dev/cpuset/job/cpus
            ''                                    | 3:cpuset:/job | sys/fs/cgroup/cpuset/job/cpuset.cpus
            """)
    void staysWithinTheCgroup(String mount, String membership, String file) {
        sys.twoPackages().file("proc/mounts", mount).file("proc/self/cgroup", membership);
        assertThat(sys.file(file, "0-3").found(CORE)).isEqualTo("0 1 2 3");
    }

    @Test
    void versionOneWinsWhereBothAreMounted() {
        sys.twoPackages().file("proc/self/cgroup", "3:cpuset:/a\n0::/b");
        sys.file("proc/mounts", "none /two cgroup2 rw 0 0\nnone /one cgroup rw,cpuset 0 0");
        assertThat(sys.file("one/a/cpuset.cpus", "3").found(CORE)).isEqualTo("3");
    }

    @Test
    void leavesOutNodesWhoseMemoryIsForbidden() {
        sys.twoPackages().file("sys/fs/cgroup/cpuset.mems.effective", "1");
        assertThat(sys.found(NUMA)).isEqualTo("2-3,6-7");
        assertThat(sys.found(PACKAGE)).isEqualTo("0-1,4-5 2-3,6-7");
    }

    @Test
    void keepsANodeThatHasCpusAndNoMemory() {
        sys.twoPackages().file("proc/self/status", "Mems_allowed_list:\t0");
        sys.file("sys/devices/system/node/node1/meminfo", "Node 1 MemTotal:       0 kB");
        assertThat(sys.found(NUMA)).isEqualTo("0-1,4-5 2-3,6-7");
        assertThat(Topology.read(sys.root()).distance(0, 1)).isEqualTo(21);
    }

    @Test
    void aCachesMapOutranksItsList() {
        sys.twoPackages().cpuFile(0, "cache/index1/shared_cpu_list", "0-7");
        assertThat(sys.found(L3CACHE)).isEqualTo("0-1,4-5 2-3,6-7");
        sys.cpuFile(0, "cache/index1/shared_cpu_map", "");
        assertThat(sys.found(L3CACHE)).isEqualTo("0-7");
    }

    @ParameterizedTest
    @CsvSource({
        "max, max, 2147483647",
        "400000, 200000, 2",
        "200000, 400000, 2",
        "300000, max, 3",
        "max, 150000, 2",
        "max, 1000, 1"
    })
    void theTightestCpuQuotaCounts(String outer, String inner, int cpus) {
        sys.twoPackages().file("proc/self/cgroup", "0::/a/b");
        sys.file("sys/fs/cgroup/a/cpu.max", outer + " 100000").file("sys/fs/cgroup/a/b/cpu.max", inner + " 100000");
        assertThat(Topology.decode(Topology.read(sys.root()).encode()).cpuQuota())
                .isEqualTo(cpus);

        sys.file("proc/self/cgroup", "2:cpu,cpuacct:/docker/x/b")
                .file("proc/mounts", "none /v1 cgroup rw,cpu,cpuacct 0 0");
        sys.file("proc/self/mountinfo", "30 20 0:26 /docker/x /v1 rw - cgroup none rw,cpu,cpuacct");
        sys.file("v1/cpu.cfs_quota_us", outer.replace("max", "-1")).file("v1/cpu.cfs_period_us", 100000);
        sys.file("v1/b/cpu.cfs_quota_us", inner.replace("max", "-1")).file("v1/b/cpu.cfs_period_us", 100000);
        assertThat(Topology.read(sys.root()).cpuQuota()).isEqualTo(cpus);
    }

    @Test
    void theInheritedAffinityNarrowsWithoutReordering() {
        assertThat(sys.twoPackages().affinity("2,5").found(CORE)).isEqualTo("5 2");
    }

    @Test
    void findsWhereNetworkDevicesAre() {
        sys.twoPackages().file("sys/class/infiniband/mlx5_0/device/numa_node", 1);
        sys.file("sys/class/net/eth0/device/numa_node", -1).file("sys/class/net/eth0/device/local_cpus", "33");
        sys.file("sys/class/net/br0/mtu", 1500).file("sys/class/net/lo/mtu", 65536);
        assertThat(Topology.read(sys.root()).devices())
                .containsExactly(
                        new NetworkDevice("mlx5_0", 1, false),
                        new NetworkDevice("br0", -1, true),
                        new NetworkDevice("eth0", 0, false));
    }

    @Test
    void survivesTheTripToTheLauncher() {
        sys.twoPackages().file("proc/cpuinfo", "model name : a;b:c é 100%").file("sys/class/net/a:b/mtu", 1);
        Topology topology = Topology.read(sys.root());
        String text = topology.encode();
        assertThat(text).matches("[ -~]+");
        assertThat(Topology.decode(text)).isEqualTo(topology);
        for (String garbled : List.of("", text.substring(0, text.length() / 2), text.replace(":", "?"))) {
            assertThatThrownBy(() -> Topology.decode(garbled)).hasMessageContaining("same release");
        }
    }

    @Test
    void refusesAFolderThatIsNoMachine() {
        assertThatThrownBy(() -> Topology.read(sys.root()))
                .isInstanceOf(Fault.class)
                .hasMessageContaining(sys.root().toString());
    }

    @Test
    void oshiServesWhereSysIsAbsent() {
        Topology topology = Topology.discover(sys.files());
        assertThat(topology.cpus().containsAll(Topology.discover().cpus())).isTrue();
        assertThat(topology.parts(CORE)).isNotEmpty();
        assertThat(topology.parts(L1CACHE)).isEmpty();
        assertThat(topology.memoryBytes())
                .isGreaterThanOrEqualTo(
                        HostMemory.limits(SystemFiles.LIVE, "").getLast().bytes() / 2);
        assertThat(Topology.decode(topology.encode())).isEqualTo(topology);
    }

    @Test
    void oshiCoreNumbersRepeatAcrossPackages() {
        List<TopologyPart> parts = OshiDiscovery.parts(List.of(
                new LogicalProcessor(0, 0, 0, 0, 0),
                new LogicalProcessor(1, 0, 0, 0, 0),
                new LogicalProcessor(0, 0, 1, 1, 1)));
        assertThat(parts)
                .filteredOn(part -> part.level() == CORE)
                .extracting(TopologyPart::cpus)
                .containsExactly(CpuSet.of(0, 1), CpuSet.of(64));
    }
}
