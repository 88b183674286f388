package org.jshmem.monitoring.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.profile.FileOrigin;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
    private static final FileOrigin ORIGIN = new FileOrigin(-5, 2, 3, 1_000_000);
    private static final int SMALLEST_CAPACITY = 1365;

    private Path path;

    @BeforeEach
    void choosePath(@TempDir Path folder) {
        path = folder.resolve("run.2.trace");
    }

    private TraceWriter start(long bytes, int puts) throws IOException {
        TraceWriter writer = TraceWriter.create(path, bytes, ORIGIN, "nöde", 100);
        for (int i = 0; i < puts; i++) {
            writer.append(EventCategory.OPERATION, "put", "", 1, i, 100 + i, 5);
        }
        return writer;
    }

    private TraceFile.Events events() {
        return TraceFile.open(path).events(Integer.MAX_VALUE);
    }

    @Test
    void isReadableAndSmallWhileItIsStillOpen() throws IOException {
        TraceWriter writer = start(1 << 30, 0);
        writer.append(EventCategory.COLLECTIVE, "barrier", "team 0,2", -1, 1L << 40, 150, TraceEvent.BEGUN);

        TraceFile file = TraceFile.open(path);
        assertThat(file.origin()).isEqualTo(ORIGIN);
        assertThat(file.host()).isEqualTo("nöde");
        int thread = (int) Thread.currentThread().threadId();
        assertThat(events().latest())
                .containsExactly(
                        new TraceEvent(EventCategory.COLLECTIVE, "barrier", "team 0,2", thread, -1, 1L << 40, 50, -1));
        assertThat(Files.size(path)).isEqualTo(128 << 10);
        writer.close();
    }

    @Test
    void keepsTheLatestEventsWithinItsBound() throws IOException {
        start(TraceWriter.MIN_BYTES, 5000).close();

        assertThat(Files.size(path)).isEqualTo(TraceWriter.MIN_BYTES);
        assertThat(events().written()).isEqualTo(5000);
        assertThat(events().damaged()).isFalse();
        assertThat(events().latest().stream().map(TraceEvent::bytes))
                .isEqualTo(
                        LongStream.range(5000 - SMALLEST_CAPACITY, 5000).boxed().toList());
        assertThat(TraceFile.open(path).events(2).latest())
                .map(TraceEvent::bytes)
                .containsExactly(4998L, 4999L);
    }

    @Test
    void losesNoEventOfManyThreads() throws Exception {
        TraceWriter writer = start(8 << 20, 0);
        List<Thread> threads = IntStream.range(0, 8)
                .mapToObj(peer -> Thread.ofPlatform().start(() -> {
                    for (int i = 0; i < 5000; i++) {
                        writer.append(EventCategory.OPERATION, "name " + peer, "", peer, i, 0, 0);
                    }
                }))
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
        writer.close();

        assertThat(events().latest()).hasSize(40_000).allMatch(e -> e.name().equals("name " + e.peer()));
    }

    @Test
    void leavesOutEventsThatAreCutOrDamaged() throws IOException {
        start(TraceWriter.MIN_BYTES, 10).close();
        byte[] bytes = Arrays.copyOf(Files.readAllBytes(path), TraceLayout.EVENTS_AT + 4 * 48 + 20);
        bytes[TraceLayout.EVENTS_AT + 48 + 25] ^= 1;
        Files.write(path, bytes);

        assertThat(events().latest()).map(TraceEvent::bytes).containsExactly(0L, 2L, 3L);
        assertThat(events().damaged()).isTrue();
    }

    @Test
    void goesOnWhenThereIsNoRoomForMoreNames() throws IOException {
        TraceWriter writer = start(TraceWriter.MIN_BYTES, 0);
        for (int i = 0; i < 400; i++) {
            writer.append(EventCategory.PHASE, i + "x".repeat(195), "", -1, 0, 0, 0);
        }
        writer.close();

        assertThat(events().latest()).hasSize(400);
        assertThat(events().latest().get(300).name()).startsWith("300x");
        assertThat(events().latest().getLast().name()).isEmpty();
    }

    @Test
    void aDamagedHeaderIsRefusedOrHarmless() throws IOException {
        start(TraceWriter.MIN_BYTES, 10).close();
        byte[] whole = Arrays.copyOf(Files.readAllBytes(path), TraceLayout.EVENTS_AT + 10 * 48);
        Random random = new Random(3);
        for (int at = 0; at < 150; at++) {
            byte[] bytes = whole.clone();
            bytes[at] = (byte) random.nextInt();
            Files.write(path, bytes);
            try {
                assertThat(events().latest()).hasSizeLessThanOrEqualTo(10);
            } catch (Fault fault) {
                assertThat(fault).hasMessageContaining(path.toString());
            }
        }
        whole[TraceLayout.VERSION_AT] = 2;
        Files.write(path, whole);
        assertThatThrownBy(this::events).hasMessageContainingAll("format 2", "later JSHMEM");
    }
}
