package org.jshmem.tests.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.topology.BindingMethod;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole jobs, whose PEs ask the kernel where they run. */
class BindingTest {
    private final Topology here = Topology.discover();
    private final List<CpuSet> threads =
            here.parts(TopologyLevel.HWTHREAD).stream().map(TopologyPart::cpus).toList();

    @BeforeEach
    void needsLinuxAndTwoCpus() {
        assumeTrue(here.binder() == BindingMethod.TASKSET && threads.size() >= 2, "needs Linux, taskset and two CPUs");
    }

    @Test
    void aRankfileBindsAndLocalityFollows(@TempDir Path folder) throws IOException {
        Path ranks = Files.writeString(
                folder.resolve("ranks"), "rank 0=localhost slot=1\nrank 1=localhost slot=1\nrank 2=localhost slot=0");
        Result result = Command.jshmem("run", "--rankfile", ranks.toString(), "--use-hwthread-cpus")
                .args("--report-bindings", "--mca", "spml", "tcp")
                .program(BindingReportProgram.class)
                .run()
                .expectSuccess();
        assertThat(result.outLines())
                .containsExactlyInAnyOrder(
                        line(0, threads.get(1), true), line(1, threads.get(1), false), line(2, threads.get(0), false));
        assertThat(result.errLines()).hasSize(3).allMatch(line -> line.matches(".* MCW rank \\d bound to socket .*"));
    }

    @Test
    void byDefaultPesMayRunAnywhere() {
        Result result = Command.jshmem("run", "-n", "2")
                .program(BindingReportProgram.class)
                .run()
                .expectSuccess();
        for (String line : result.outLines()) {
            assertThat(CpuSet.parse(line.split(" ")[1]).containsAll(here.cpus()))
                    .as(line)
                    .isTrue();
        }
        assertThat(result.outLines()).hasSize(2);
    }

    @Test
    @Tag("slow")
    void bindingStaysWithinTheLaunchersOwnAffinity() {
        CpuSet allowed = threads.getLast();
        Result result = Command.jshmem("run", "-n", "3", "--bind-to", "core", "--oversubscribe")
                .program(BindingReportProgram.class)
                .under("taskset", "-c", allowed.toString())
                .run()
                .expectSuccess();
        assertThat(result.outLines())
                .containsExactlyInAnyOrder(line(0, allowed, true), line(1, allowed, true), line(2, allowed, true));
    }

    @Test
    @Tag("slow")
    void anotherLaunchersBindingShowsInLocality() {
        CpuSet cpu = threads.getFirst();
        Result result = Command.java("-Dshmem_pes=2", BindingReportProgram.class.getName())
                .under("taskset", "-c", cpu.toString())
                .run()
                .expectSuccess();
        assertThat(result.outLines()).containsExactlyInAnyOrder(line(0, cpu, true), line(1, cpu, true));
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void aFaultyHostfileStartsNoPe(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "# mine\nlocalhost slost=2\n");
        Result result = Command.jshmem("run", "--hostfile", hosts.toString())
                .program(BindingReportProgram.class)
                .run()
                .expectStatus(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(hosts + ":2: ", "Did you mean slots?");
    }

    private static String line(int rank, CpuSet cpus, boolean sharesThreadWithNext) {
        return rank + " " + cpus + " host=true thread=" + sharesThreadWithNext + " self=fff";
    }
}
