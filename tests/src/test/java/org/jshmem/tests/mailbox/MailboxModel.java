package org.jshmem.tests.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.jshmem.Mailbox;
import org.jshmem.Team;

/** Seeded traffic from handlers that send, and the messages, order and rounds that each PE must then see. */
final class MailboxModel {
    /** Its seed decides its padding, and what its handler sends on. */
    private record Hop(int round, long sequence, long seed, int hopsLeft, String padding) {}

    private record Delivery(int to, long seed, int hopsLeft) {}

    private MailboxModel() {}

    /** Collective. */
    static void check(Team team) {
        int pes = team.nPes();
        Mailbox<Hop> mail = team.newMailbox(Hop.class);
        long[] sent = new long[pes];
        long[] seen = new long[pes];
        for (int next = 0; next < 5; next++) {
            int round = next;
            List<Long> handled = new ArrayList<>();
            mail.onMessage((hop, from) -> {
                assertThat(hop).isEqualTo(hop(round, seen[from]++, hop.seed(), hop.hopsLeft()));
                handled.add(hop.seed());
                for (Delivery d : deliveries(hop.seed(), hop.hopsLeft(), 3, pes)) {
                    mail.send(hop(round, sent[d.to()]++, d.seed(), d.hopsLeft()), d.to());
                }
            });
            for (Delivery d : deliveries(1000L * round + team.myPe(), 4, 40, pes)) {
                mail.send(hop(round, sent[d.to()]++, d.seed(), d.hopsLeft()), d.to());
                if (d.seed() % 5 == 0) {
                    mail.poll();
                }
            }
            mail.drain();
            assertThat(handled.stream().sorted().toList()).isEqualTo(model(round, team.myPe(), pes));
        }
        mail.free();
    }

    private static Hop hop(int round, long sequence, long seed, int hopsLeft) {
        int length = seed % 64 == 0 ? Math.floorMod(seed, 300_000) : Math.floorMod(seed, 2000);
        return new Hop(
                round,
                sequence,
                seed,
                hopsLeft,
                Character.toString('a' + (int) (seed & 15)).repeat(length));
    }

    private static List<Delivery> deliveries(long seed, int hopsLeft, int bound, int pes) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        return IntStream.range(0, hopsLeft == 0 ? 0 : random.nextInt(bound))
                .mapToObj(_ -> new Delivery(random.nextInt(pes), random.nextLong(), hopsLeft - 1))
                .toList();
    }

    /** The seeds that a PE handles in a round, sorted. */
    private static List<Long> model(int round, int me, int pes) {
        Queue<Delivery> queue = new ArrayDeque<>();
        IntStream.range(0, pes).forEach(pe -> queue.addAll(deliveries(1000L * round + pe, 4, 40, pes)));
        List<Long> seeds = new ArrayList<>();
        for (Delivery d = queue.poll(); d != null; d = queue.poll()) {
            if (d.to() == me) {
                seeds.add(d.seed());
            }
            queue.addAll(deliveries(d.seed(), d.hopsLeft(), 3, pes));
        }
        return seeds.stream().sorted().toList();
    }
}
