package org.jshmem.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.LongStream;
import org.jshmem.net.JobSecret;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.Transport;
import org.jshmem.spml.Waiter;
import org.jshmem.spml.WordAccess;
import org.jshmem.transport.ofi.Fabric.Registration;
import org.jshmem.transport.ofi.MessageLayout.MessageToken;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a process of another job can do to a PE of this test, over loopback. */
class OutsiderTest {
    /** A frame that stores 8 bytes, without its offset. */
    private static final long STORE = 1L << 56 | 8L << 48;

    private final Fabric outsider = InstalledLibfabric.openOnLoopback();
    private final MemorySegment message = outsider.allocate(4L * MessageLayout.MAX_BYTES);
    private final MemorySegment context = outsider.allocate(64);

    @AfterEach
    void close() {
        outsider.close();
    }

    /** The last message differs from the others only in its token, which shows that they were well formed. */
    @Test
    void onlyMessagesWithTheJobsTokenAreApplied() {
        SpmlJob.run(1, Map.of("spml_ofi_provider", "tcp"), spml -> {
            PeEnvironment me = spml.environment();
            Transport transport = new OfiComponent().open(me);
            try {
                transport.start();
                long words = SpmlJob.allocate(spml, 16);
                long target = outsider.addPeer(
                        HexFormat.of().parseHex(transport.card().split(" ")[2]));
                MessageToken wrong = MessageToken.of(JobSecret.random(), transport.card());
                // More than the PE has buffers for, so that each must have been given back.
                for (int i = 0; i < 40; i++) {
                    send(target, wrong, words, MessageLayout.HEADER + 16);
                    send(target, wrong, words, 5);
                }
                send(target, wrong, words, 2 * MessageLayout.MAX_BYTES);
                send(
                        target,
                        MessageToken.of(me.job().secret(), transport.card()),
                        words + 8,
                        MessageLayout.HEADER + 16);
                for (long state = Waiter.START; WordAccess.load(me.heap().memory(), words + 8, 8) == 0; ) {
                    outsider.readCompletions();
                    state = me.waiter().idle(state, (_, _) -> "the last message", 0, 0);
                }
                assertThat(WordAccess.load(me.heap().memory(), words, 8)).isZero();
            } finally {
                transport.close();
            }
        });
    }

    @Test
    void keysAreRandomWhereWeChooseThem() {
        long[] keys = LongStream.range(0, 20)
                .mapToObj(_ -> outsider.register(message.address(), 64, true))
                .mapToLong(Registration::key)
                .sorted()
                .toArray();
        for (int i = 1; i < keys.length; i++) {
            assertThat(keys[i] - keys[i - 1]).isGreaterThan(1 << 20);
        }
    }

    private void send(long target, MessageToken token, long offset, int bytes) {
        MessageLayout.writeHeader(message, token, 0, 0, 0);
        message.set(JAVA_LONG, MessageLayout.HEADER, STORE | offset);
        message.set(JAVA_LONG, MessageLayout.HEADER + 8, 42);
        while (outsider.postSend(target, message.address(), bytes, 0, context.address()) == Libfabric.EAGAIN) {
            outsider.readCompletions();
            Waiter.nap(100_000);
        }
        while (outsider.readCompletions() == 0) {
            Waiter.nap(100_000);
        }
    }
}
