package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jshmem.Counters;
import org.jshmem.Shmem;
import org.jshmem.data.DoubleGrid;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How one PE's costs grow with the job. Work is counted in bytes allocated, which a busy machine does not change. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class ScaleTest {
    private record PerPe(int pes, long allocatedKib, long residentKib, double sockets) {}

    @Test
    void thirtyTwoProcesses() {
        PerPe small = processes(4);
        PerPe large = processes(32);
        assertThat(large.allocatedKib() - small.allocatedKib()).isLessThan(28 * 256);
        assertThat(large.residentKib() - small.residentKib()).isLessThan(28 * 512);
        assertOnlyUsedPeersAreConnected(large);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void twoHundredAndFiftySixThreads(String spml) {
        PerPe small = threads(64, spml);
        PerPe large = threads(256, spml);
        assertThat(large.allocatedKib()).isLessThan(4 * small.allocatedKib());
        assertThat(large.residentKib()).isLessThan(4 * small.residentKib());
        assertOnlyUsedPeersAreConnected(large);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aThousandThreadsPassARingAndASumWithDefaultSettings(String spml) {
        int pes = 1024;
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        assumeThat(system.getMaxFileDescriptorCount()).isGreaterThan(16_000);
        List<String> lines = Command.java("-Dshmem_pes=" + pes, "-Dspml=" + spml, RingAndSumProgram.class.getName())
                .run()
                .expectSuccess()
                .outLines();
        assertThat(Long.parseLong(lines.getFirst())).isEqualTo(pes * (pes - 1) / 2);
        // Seven are a PE's own, and the rest lead to its neighbours in the ring and in the collectives' tree.
        assertThat(Long.parseLong(lines.getLast())).isLessThan(pes * 15L);
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 256})
    void aHaloExchangeSendsOneMessageToEachOfEightNeighbours(int pes) {
        Shmem.builder().pes(pes).set("monitoring_enable", "1").run(shmem -> {
            DoubleGrid grid =
                    DoubleGrid.builder(shmem, 64, 64).periodic(true, true).build();
            // A link's first message is fetched, since its receiver has yet to offer an inbox.
            grid.exchangeHalos();
            shmem.monitor().reset();
            grid.exchangeHalos();
            Counters counters = shmem.monitor().counters();
            for (Counters.Operation operation : Counters.Operation.values()) {
                assertThat(counters.count(operation))
                        .as("%s", operation)
                        .isEqualTo(operation == Counters.Operation.HALO ? 8 : 0);
            }
        });
    }

    /** A ring and logarithmic collectives use about 2 log n peers; the rest is the listener, the hub and the JDK's. */
    private static void assertOnlyUsedPeersAreConnected(PerPe job) {
        assertThat(job.sockets()).isLessThanOrEqualTo(2 * Integer.numberOfTrailingZeros(job.pes()) + 6);
    }

    private static PerPe processes(int pes) {
        return measure(pes, Command.jshmem("run", "-n", "" + pes, "-Dspml=tcp").program(FootprintProgram.class));
    }

    private static PerPe threads(int pes, String spml) {
        return measure(pes, Command.java("-Dshmem_pes=" + pes, "-Dspml=" + spml, FootprintProgram.class.getName()));
    }

    private static PerPe measure(int pes, Command command) {
        List<String> lines = command.run().expectSuccess().outLines();
        assertThat(lines).isNotEmpty();
        long[] totals = new long[3];
        for (String line : lines) {
            for (int i = 0; i < totals.length; i++) {
                totals[i] += Long.parseLong(line.split(" ")[i]);
            }
        }
        PerPe mean = new PerPe(pes, totals[0] / 1024 / pes, totals[1] / pes, (double) totals[2] / pes);
        System.out.println(mean);
        return mean;
    }
}
