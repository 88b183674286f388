package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jshmem.frames.BufferPool;
import org.jshmem.frames.PeerConnection;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.WordAccess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What connections cost in system calls and memory, above all while they are idle. */
class ConnectionCostTest {
    private static final int IDLE = 500;
    private static final int ROUNDS = 200;
    private static final int BULK_BYTES = 64 << 10;

    @Test
    @EnabledOnOs(OS.LINUX)
    void idleConnectionsAddNoSystemCallToAPutAPollOrAQuiet() {
        // Linux counts the channel's reads and writes, but not recv and send.
        SpmlJob.run(1, Map.of("spml_tcp_native_calls", "0"), spml -> {
            long word = SpmlJob.allocate(spml, 8);
            long[] calls = new long[2];
            for (int idle : new int[] {1, IDLE}) {
                try (LoopbackPeers peers = new LoopbackPeers(spml.environment(), 1 + idle)) {
                    putPollAndQuiet(spml, peers, word);
                    long before = readsAndWrites();
                    putPollAndQuiet(spml, peers, word);
                    calls[idle == 1 ? 0 : 1] = readsAndWrites() - before;
                }
            }
            // Each round has a request and a reply to write and to read.
            assertThat(calls[1]).isBetween(4L * ROUNDS, calls[0]);
        });
    }

    /** Whatever uses a connection takes one of its locks, and would throw here. */
    @Test
    void aPutAPollAndAQuietNeverVisitAnIdleConnection() {
        SpmlJob.run(1, Map.of(), spml -> {
            long word = SpmlJob.allocate(spml, 8);
            try (LoopbackPeers peers = new LoopbackPeers(spml.environment(), 1 + IDLE)) {
                sendToAll(peers, word, 8);
                List<AutoCloseable> repairs = new ArrayList<>();
                for (PeerConnection idle : peers.ends().subList(2, 2 + 2 * IDLE)) {
                    repairs.add(removeLock(idle, "sendLock"));
                    repairs.add(removeLock(idle, "receiveLock"));
                }
                try {
                    putPollAndQuiet(spml, peers, word);
                } finally {
                    for (AutoCloseable repair : repairs) {
                        repair.close();
                    }
                }
            }
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void aPeerThatHasGoneIdleCostsUnder16KiB(String encryption) {
        SpmlJob.run(1, Map.of("spml_tcp_encrypt", encryption), spml -> {
            long block = SpmlJob.allocate(spml, BULK_BYTES);
            // The ciphers' classes and the JVM's spare arrays are paid for once, however many peers there are.
            try (LoopbackPeers first = new LoopbackPeers(spml.environment(), 100)) {
                sendToAll(first, block, BULK_BYTES);
            }
            long before = liveJavaBytes();
            try (LoopbackPeers peers = new LoopbackPeers(spml.environment(), IDLE)) {
                sendToAll(peers, block, BULK_BYTES);
                long bytes = liveJavaBytes() - before + peers.pool().lentBytes();
                assertThat(bytes / peers.ends().size()).isBetween(2L * BufferPool.SMALL_BYTES, 16L << 10);
            }
        });
    }

    @Test
    void thePoolKeepsToItsLimitWhileConnectionsWantMore() {
        SpmlJob.run(1, Map.of("spml_tcp_pool_size", "1m"), spml -> {
            long block = SpmlJob.allocate(spml, BULK_BYTES);
            try (LoopbackPeers peers = new LoopbackPeers(spml.environment(), 50)) {
                long own = peers.pool().allocatedBytes();
                List<BufferPool.PooledBuffer> all = Stream.generate(peers.pool()::tryTakeLarge)
                        .limit(100)
                        .takeWhile(Objects::nonNull)
                        .toList();
                sendToAll(peers, block, BULK_BYTES);
                assertThat(peers.pool().allocatedBytes() - own).isBetween(512L << 10, 1L << 20);
                all.forEach(peers.pool()::giveBack);
                sendToAll(peers, block, BULK_BYTES);
                assertThat(peers.pool().lentBytes()).isEqualTo(own);
            }
        });
    }

    @Tag("slow")
    @Test
    void closedContextsGiveAllTheirBuffersBack() {
        SpmlJob.run(3, Map.of("spml", "tcp"), spml -> {
            long block = SpmlJob.allocate(spml, BULK_BYTES);
            BufferPool pool = (BufferPool)
                    Objects.requireNonNull(spml.environment().job().colocated().get(List.of(BufferPool.class, "tcp")));
            List<Port> contexts = new ArrayList<>();
            for (int i = 0; i < 7; i++) {
                contexts.add(spml.open(TrafficClass.CONTEXT));
                contexts.getLast().put((spml.environment().rank() + 1) % 3, block, new byte[BULK_BYTES], 0, BULK_BYTES);
                contexts.getLast().quiet();
            }
            assertThat(pool.lentBytes()).isPositive();
            SpmlJob.meet(spml);
            contexts.forEach(context -> context.close("closed"));
            for (int looks = 0; looks < 3000 && pool.lentBytes() > 0; looks++) {
                Thread.sleep(20);
            }
            assertThat(pool.lentBytes()).isZero();
        });
    }

    private static void putPollAndQuiet(Spml spml, LoopbackPeers peers, long word) {
        for (int round = 1; round <= ROUNDS; round++) {
            peers.endpoint().store(0, word, 8, round);
            spml.environment().waiter().poll();
            peers.endpoint().quiet();
            assertThat(WordAccess.load(spml.environment().heap().memory(), word, 8))
                    .isEqualTo(round);
        }
    }

    private static void sendToAll(LoopbackPeers peers, long block, int bytes) {
        byte[] data = new byte[bytes];
        for (int pe = 0; pe < peers.size(); pe++) {
            peers.endpoint().put(pe, block, data, 0, bytes);
            peers.endpoint().getNbi(pe, block, data, 0, bytes);
        }
        peers.endpoint().quiet();
    }

    /** The result puts the lock back. */
    private static AutoCloseable removeLock(PeerConnection connection, String name)
            throws ReflectiveOperationException {
        Field field = PeerConnection.class.getDeclaredField(name);
        field.setAccessible(true);
        Object lock = field.get(connection);
        field.set(connection, null);
        return () -> field.set(connection, lock);
    }

    private static long readsAndWrites() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/io")).stream()
                .filter(line -> line.startsWith("sysc"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static long liveJavaBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
