package org.jshmem.tests.mailbox;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntConsumer;
import org.jshmem.Mailbox;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;

/**
 * For 2 PEs: {@code flood} sends 400 MiB to a PE that sleeps until its input ends, and {@code garbage} and {@code
 * ping-pong} print the bytes per message. For one, {@code polls} prints the same for a loop that mostly polls.
 */
public final class MailboxLoadProgram {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int MESSAGES = 100_000;
    private static final int RARE_MESSAGES = 20;
    private static final int POLLS_PER_MESSAGE = 10_000;
    private static final int HOPS = 1000;
    private static final int MAX_ROUNDS = 500;

    private record OneLong(long a) {}

    private record TwoInts(int a, int b) {}

    private record Point3(double x, double y, double z) {}

    private static long sink;

    private MailboxLoadProgram() {}

    public static void main(String[] args) {
        Shmem.run(
                switch (args[0]) {
                    case "flood" -> MailboxLoadProgram::flood;
                    case "polls" -> MailboxLoadProgram::polls;
                    case "ping-pong" -> MailboxLoadProgram::pingPong;
                    default -> MailboxLoadProgram::garbage;
                });
    }

    /** With so many polls for each send, the loop is compiled before the encoding has run often. */
    private static void polls(Shmem shmem) {
        Mailbox<Point3> mail = shmem.world().newMailbox(Point3.class);
        mail.onMessage((m, _) -> sink += (long) m.x());
        long least = Long.MAX_VALUE;
        for (int round = 0; round < MAX_ROUNDS && least > 0; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            sendAndPoll(mail);
            least = Math.min(least, (THREADS.getCurrentThreadAllocatedBytes() - before) / RARE_MESSAGES);
        }
        System.out.println(least + " bytes per message");
    }

    private static void sendAndPoll(Mailbox<Point3> mail) {
        for (int i = 0; i < RARE_MESSAGES; i++) {
            mail.send(new Point3(i, i, i), 0);
            for (int poll = 0; poll < POLLS_PER_MESSAGE; poll++) {
                mail.poll();
            }
        }
    }

    private static void pingPong(Shmem shmem) {
        Mailbox<OneLong> mail = shmem.world().newMailbox(OneLong.class);
        mail.onMessage((m, _) -> sink = m.a());
        long least = Long.MAX_VALUE;
        for (int round = 0; round < MAX_ROUNDS && least > 0; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            bounce(mail, shmem.myPe(), (long) round * HOPS);
            long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
            least = Math.min(least, shmem.world().reduce(ReduceOp.SUM, bytes) / HOPS);
        }
        if (shmem.myPe() == 0) {
            System.out.println(least + " bytes per message");
        }
    }

    private static void bounce(Mailbox<OneLong> mail, int me, long hopsBefore) {
        for (long hop = hopsBefore + 1; hop <= hopsBefore + HOPS; hop++) {
            if (hop % 2 == me) {
                mail.send(new OneLong(hop), 1 - me);
                mail.poll();
            } else {
                while (sink != hop) {
                    mail.poll();
                }
            }
        }
    }

    private static void flood(Shmem shmem) throws IOException {
        Mailbox<byte[]> mail = shmem.world().newMailbox(byte[].class);
        mail.onMessage((bytes, _) -> sink += bytes.length);
        byte[] kibibyte = new byte[1024];
        for (int i = 0; shmem.myPe() == 0 && i < 400 << 10; i++) {
            mail.send(kibibyte, 1);
        }
        if (shmem.myPe() == 1) {
            var _ = System.in.read();
        }
        mail.drain();
        if (shmem.myPe() == 1) {
            System.out.println((sink >> 20) + " MiB");
        }
    }

    /** Three types and three handlers at once, since one shared call site would hold two at most. */
    private static void garbage(Shmem shmem) {
        Mailbox<OneLong> longs = shmem.world().newMailbox(OneLong.class);
        Mailbox<TwoInts> ints = shmem.world().newMailbox(TwoInts.class);
        Mailbox<Point3> points = shmem.world().newMailbox(Point3.class);
        longs.onMessage((m, _) -> sink += m.a());
        ints.onMessage((m, _) -> sink += m.a() + m.b());
        points.onMessage((m, _) -> sink += (long) (m.x() + m.y() + m.z()));
        List<IntConsumer> senders = List.of(
                i -> longs.send(new OneLong(i), i & 1),
                i -> ints.send(new TwoInts(i, i), i & 1),
                i -> points.send(new Point3(i, i, i), i & 1));
        long least = Long.MAX_VALUE;
        for (int round = 0; round < MAX_ROUNDS && least > 0; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < MESSAGES; i++) {
                senders.get(i % 3).accept(i);
            }
            List.of(longs, ints, points).forEach(Mailbox::drain);
            long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
            least = Math.min(least, shmem.world().reduce(ReduceOp.MAX, bytes) / MESSAGES);
        }
        if (shmem.myPe() == 0) {
            System.out.println(least + " bytes per message");
        }
    }
}
