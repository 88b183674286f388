package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.Settings;

/** A launcher's hub and its PEs, over real sockets but in one JVM, which nothing here exits. */
public final class LocalJob implements AutoCloseable {
    public static final Settings DEFAULTS = Settings.of(Map.of());

    final Hub hub;
    final List<ProcessJob> pes = new ArrayList<>();
    private final List<CompletableFuture<JobEnding>> endings = new ArrayList<>();

    private final Settings settings;

    LocalJob(int size, int joined) {
        this(size, joined, DEFAULTS);
    }

    /** The settings are the PEs' alone. */
    LocalJob(int size, int joined, Settings settings) {
        this.settings = settings;
        hub = Hub.start(DEFAULTS, size, true);
        for (int rank = 0; rank < joined; rank++) {
            join();
        }
    }

    /** Runs a task for each rank, all at once. */
    public static <T> List<T> together(int size, IntFunction<T> task) {
        List<CompletableFuture<T>> running = IntStream.range(0, size)
                .mapToObj(rank -> CompletableFuture.supplyAsync(() -> task.apply(rank), Thread::startVirtualThread))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }

    public static void assertExchangeWorks(List<? extends Job> pes) {
        List<String> expected =
                IntStream.range(0, pes.size()).mapToObj(rank -> "from " + rank).toList();
        assertThat(together(pes.size(), rank -> pes.get(rank).exchange(expected.get(rank))))
                .containsOnly(expected);
    }

    /** Adds the next rank. */
    ProcessJob join() {
        CompletableFuture<JobEnding> ending = new CompletableFuture<>();
        endings.add(ending);
        pes.add(ProcessJob.start(
                LauncherComponent.connect(settings, hub.environment(pes.size())), true, ending::complete));
        return pes.getLast();
    }

    JobEnding endingSeenBy(int rank) {
        return endings.get(rank).join();
    }

    @Override
    public void close() {
        pes.forEach(ProcessJob::close);
        hub.close();
    }
}
