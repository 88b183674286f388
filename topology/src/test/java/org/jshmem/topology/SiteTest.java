package org.jshmem.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteTest {
    private FakeSysfs sys;

    @BeforeEach
    void machine(@TempDir Path root) {
        sys = new FakeSysfs(root).twoPackages().file("proc/meminfo", "MemTotal: 8192 kB\nMemAvailable: 4096 kB");
        sys.file("proc/sys/kernel/hostname", "my host").file("proc/sys/kernel/random/boot_id", "boot-1");
    }

    // This machine has no L2, so 0x080 is never set.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0       | 0       | 0x77F | true
            0       | 4       | 0x37F | false
            0,4     | 1,5     | 0x07F | false
            0       | 2       | 0x00F | false
            0-1,4-5 | 0-1,4-5 | 0x77F | true
            0,2     | 3       | 0x07F | false
            0-7     | 0       | 0x00F | true
            0-255   | 0-255   | 0x00F | true
            """)
    void givesOpenMpisMask(String mine, String theirs, int mask, boolean compete) {
        PeSite one = on(mine);
        PeSite other = on(theirs);
        assertThat(one.localityMask(other)).isEqualTo(mask).isEqualTo(other.localityMask(one));
        assertThat(one.sharesCpusWith(other)).isEqualTo(compete);
    }

    @Test
    void allThatTheCgroupAllowsIsUnboundUnlessAskedFor() {
        sys.file("sys/fs/cgroup/cpuset.cpus.effective", "0-1");
        assertThat(on("0-1").isBound()).isFalse();
        assertThat(PeSite.observe(sys.files(), true).isBound()).isTrue();
        assertThat(on("1").isBound()).isTrue();
        assertThat(on("1").cpuCount()).isEqualTo(1);
    }

    @Test
    void containersShareCpusButNotAHost() {
        PeSite first = on("0");
        sys.file("proc/sys/kernel/hostname", "container");
        assertThat(on("0").localityMask(first)).isEqualTo(0x8000);
        assertThat(on("0").sharesCpusWith(first)).isTrue();
    }

    @Test
    void anEqualNameIsNotAnEqualHost() {
        PeSite first = on("0");
        sys.file("proc/sys/kernel/random/boot_id", "boot-2");
        assertThat(on("0").localityMask(first)).isEqualTo(0x8000);
        assertThat(on("0").sharesCpusWith(first)).isFalse();
    }

    @Test
    void worksWithoutProcAndSys(@TempDir Path empty) {
        SystemFiles nothing =
                new FakeSysfs(empty).file("proc/sys/kernel/hostname", "mac").files();
        PeSite site = PeSite.decode(PeSite.observe(nothing, false).encode());
        assertThat(site.cpuCount()).isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(site.memoryLimits().getLast().bytes()).isBetween(1L << 20, Long.MAX_VALUE - 1);
        assertThat(site.localityMask(site)).isEqualTo(0x00F);
        assertThat(HostMemory.availableBytes(nothing)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void memoryIsTheHostsWithoutALimit() {
        sys.file("sys/fs/cgroup/memory.max", "max");
        assertThat(on("0").memoryLimits().getLast().bytes()).isEqualTo(8192 * 1024);
        assertThat(HostMemory.availableBytes(sys.files())).isEqualTo(4096 * 1024);
    }

    @Test
    void aParentsLimitCountsAndCachedFilesDoNot() {
        sys.file("proc/self/cgroup", "0::/job/step").file("sys/fs/cgroup/job/step/memory.max", "max");
        sys.file("sys/fs/cgroup/job/memory.max", 1000).file("sys/fs/cgroup/job/memory.current", 900);
        sys.file("sys/fs/cgroup/job/memory.stat", "shmem 300\ninactive_file 150\nactive_file 50");
        assertThat(on("0").memoryLimits().getLast().bytes()).isEqualTo(1000);
        assertThat(HostMemory.availableBytes(sys.files())).isEqualTo(300);
    }

    @Test
    void readsVersionOneLimits() {
        sys.file("proc/self/cgroup", "4:memory:/job\n0::/").file("proc/mounts", "none /m cgroup rw,memory 0 0");
        sys.file("m/memory.limit_in_bytes", 9223372036854771712L);
        sys.file("m/job/memory.limit_in_bytes", 1000).file("m/job/memory.usage_in_bytes", 900);
        sys.file("m/job/memory.stat", "inactive_file 1\ntotal_inactive_file 400");
        assertThat(on("0").memoryLimits().getLast().bytes()).isEqualTo(1000);
        assertThat(HostMemory.availableBytes(sys.files())).isEqualTo(500);
    }

    @Test
    void localMemoryIsThatOfThePesAllowedNodes() {
        assertThat(MemoryPolicy.localNodes(sys.files(), CpuSet.of(2, 6))).isEqualTo(CpuSet.of(1));
        assertThat(MemoryPolicy.localNodes(sys.files(), CpuSet.of(0, 2))).isEqualTo(CpuSet.of(0, 1));
        sys.file("sys/fs/cgroup/cpuset.mems.effective", "0");
        assertThat(MemoryPolicy.localNodes(sys.files(), CpuSet.of(2))).isEqualTo(CpuSet.EMPTY);
    }

    @Test
    void aNodeWithoutMemoryUsesTheNearestThatHasSome() {
        sys.node(0, "0-1,4-5", "10 21 30").node(1, "2-3,6-7", "21 10 12").node(2, "", "30 12 10");
        sys.file("sys/devices/system/node/has_memory", "0,2");
        assertThat(MemoryPolicy.localNodes(sys.files(), CpuSet.of(2))).isEqualTo(CpuSet.of(2));
    }

    @Test
    void onlyThePesInsideALimitDivideIt() {
        for (String pod : List.of("a", "b")) {
            sys.file("sys/fs/cgroup/" + pod + "/memory.max", 1000).file("sys/fs/cgroup/" + pod + "/cpu.max", "1 1");
            sys.file("sys/fs/cgroup/" + pod + "/pe/memory.max", 1000);
        }
        PeSite first = in("/a/pe");
        assertThat(in("/a").memoryLimits()).isEqualTo(first.memoryLimits());
        assertThat(in("/a").hasSeparateQuotaFrom(first)).isFalse();
        assertThat(in("/b/pe").memoryLimits()).isNotEqualTo(first.memoryLimits());
        assertThat(in("/b/pe").hasSeparateQuotaFrom(first)).isTrue();
        assertThat(in("/b/pe").sameHost(first)).isTrue();

        sys.file("sys/fs/cgroup/memory.max", 500);
        assertThat(in("/a").memoryLimits()).isEqualTo(in("/b").memoryLimits());

        sys.file("sys/fs/cgroup/memory.max", 1500);
        assertThat(in("/a/pe").memoryLimits())
                .extracting(MemoryLimit::bytes)
                .containsExactly(8192 * 1024L, 1500L, 1000L);
    }

    @Test
    void podsThatEachSeeTheirGroupAsTheRootAreToldApart(@TempDir Path elsewhere) {
        FakeSysfs other = new FakeSysfs(elsewhere).file("proc/sys/kernel/random/boot_id", "boot-1");
        PeSite second =
                PeSite.observe(other.file("sys/fs/cgroup/memory.max", 1000).files(), false);
        sys.file("sys/fs/cgroup/memory.max", 1000);
        assertThat(in("/").bootId()).isEqualTo(second.bootId());
        assertThat(in("/").memoryLimits().getLast().scope())
                .isNotEqualTo(second.memoryLimits().getLast().scope());
    }

    private PeSite in(String cgroup) {
        sys.file("proc/self/cgroup", "0::" + cgroup);
        return on("0-7");
    }

    /** A PE with this affinity, as its peers see it. */
    private PeSite on(String cpus) {
        PeSite site = PeSite.observe(sys.affinity(cpus).files(), false);
        assertThat(PeSite.decode(site.encode())).isEqualTo(site);
        return site;
    }
}
