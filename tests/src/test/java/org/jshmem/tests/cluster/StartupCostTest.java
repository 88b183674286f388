package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.bootstrap.hub.HubClient;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.HubMessageCounter;
import org.jshmem.bootstrap.hub.ProcessJob;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.threads.ThreadJobState;
import org.jshmem.collectives.PredefinedGroups;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.SharedHeapMappings;
import org.jshmem.spml.Spml;
import org.jshmem.topology.PeSite;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the cost of starting and finishing a job grows from 64 to 256 and 1,024 PEs. It is counted, never timed. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class StartupCostTest {
    private static final long MAX_BYTES_PER_PEER = 2048;
    private static final Map<String, String> SMALL_HEAPS =
            Map.of("spml_tcp_if_include", "lo", "memheap_pool_size", "4m", "shmem_symmetric_size", "1m");

    private record StartupTraffic(int pes, long hubBytes, long hubMessages, long mostPeBytes, long mostPeMessages) {
        double perNLogN(long count) {
            return count / (pes * Math.log(pes));
        }
    }

    /** Ranks alternate between two hosts, so that both transports open and no set of peers is a short range. */
    @Test
    void noProcessCarriesMoreThanNLogNBytes() {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        assumeThat(system.getMaxFileDescriptorCount()).isGreaterThan(16_000);
        StartupTraffic small = throughHub(64);
        for (StartupTraffic large : List.of(throughHub(256), throughHub(1024))) {
            // Sending all values to every PE would make these 3 and 10 times those of the small job.
            assertThat(large.perNLogN(large.hubBytes())).isLessThan(1.5 * small.perNLogN(small.hubBytes()));
            assertThat(large.perNLogN(large.mostPeBytes())).isLessThan(1.5 * small.perNLogN(small.mostPeBytes()));
            assertThat(large.hubMessages() / large.pes()).isLessThanOrEqualTo(small.hubMessages() / small.pes());
            assertThat(large.mostPeMessages()).isLessThan(2 * small.mostPeMessages());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aPeThatIsAThreadAllocatesLittleForEachPeer(String spml) {
        Settings settings = Settings.of(SMALL_HEAPS).with(Map.of("spml", spml), "the test");
        // The first job also loads the classes.
        allocatedPerPe(2, settings);
        long small = allocatedPerPe(64, settings);
        long middle = allocatedPerPe(256, settings);
        long large = allocatedPerPe(1024, settings);
        long perPeer = (middle - small) / (256 - 64);
        assertThat(perPeer).isLessThan(MAX_BYTES_PER_PEER);
        // Quadratic work in each PE would make a further peer cost four times as much.
        assertThat((large - middle) / (1024 - 256)).isLessThan(2 * perPeer);
    }

    private static StartupTraffic throughHub(int pes) {
        Settings settings = Settings.of(SMALL_HEAPS);
        PeSite here = PeSite.settle(settings);
        // Real processes would each map their neighbours' heaps, which is more than one process may.
        SharedHeapMappings mappings = new SharedHeapMappings();
        List<HubMessageCounter> counters = new ArrayList<>();
        List<ProcessJob> jobs = new ArrayList<>();
        try (Hub hub = Hub.start(settings, pes, true)) {
            try {
                HubContact contact = HubContact.decode(hub.environment(0).get("JSHMEM_JOB_CONTACT"));
                for (int rank = 0; rank < pes; rank++) {
                    HubClient client = HubClient.open(settings, rank, pes, contact, "the hub");
                    counters.add(client.counter());
                    jobs.add(ProcessJob.start(client, true, _ -> {}));
                    jobs.getLast().colocated().put(SharedHeapMappings.class, mappings);
                }
                startAndFinish(jobs, settings, rank -> PeSite.decode(here.encode() + rank % 2));
                StartupTraffic traffic = new StartupTraffic(
                        pes,
                        hub.counter().bytes(),
                        hub.counter().messages(),
                        counters.stream()
                                .mapToLong(HubMessageCounter::bytes)
                                .max()
                                .orElseThrow(),
                        counters.stream()
                                .mapToLong(HubMessageCounter::messages)
                                .max()
                                .orElseThrow());
                System.out.println(traffic);
                return traffic;
            } finally {
                jobs.forEach(ProcessJob::close);
            }
        }
    }

    private static long allocatedPerPe(int pes, Settings settings) {
        PeSite here = PeSite.settle(settings);
        long bytes = startAndFinish(ThreadJobState.create(pes), settings, _ -> here) / pes;
        System.out.println(pes + " threads allocate " + bytes + " bytes each");
        return bytes;
    }

    /** Returns the bytes that the PEs' own threads allocated. */
    private static long startAndFinish(List<? extends Job> jobs, Settings settings, IntFunction<PeSite> sites) {
        List<CompletableFuture<Long>> running = jobs.stream()
                .map(job -> CompletableFuture.supplyAsync(
                        () -> runPe(job, settings, sites.apply(job.rank())),
                        Thread.ofPlatform().daemon()::start))
                .toList();
        return running.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long runPe(Job job, Settings settings, PeSite site) {
        try {
            Spml spml = Spml.start(job, settings, site);
            PredefinedGroups.start(spml);
            spml.finish();
            job.finish();
            return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
        } catch (RuntimeException | Error e) {
            job.end(JobEnding.failure(job.rank(), e.toString(), ""));
            throw e;
        }
    }
}
