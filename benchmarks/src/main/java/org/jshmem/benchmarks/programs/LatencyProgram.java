package org.jshmem.benchmarks.programs;

import org.jshmem.Compare;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricLongArray;
import org.jshmem.benchmarks.LoopTimer;

/**
 * Bounces a number between PE 0 and its peer: by a put with a signal and a wait, and by a message to a PE that polls.
 * The figures are per hop. It has no twin in C, since the first is the yardstick for the second.
 */
final class LatencyProgram {
    private static final int HOPS = 200_000;

    private record Ball(long hop) {}

    private final boolean starts;
    private final boolean plays;
    private final int other;
    private final SymmetricLongArray data;
    private final SymmetricLongArray signal;
    private final Mailbox<Ball> mail;
    private final long[] outgoing = new long[1];
    private long hop;
    private long received;

    private LatencyProgram(Shmem shmem, int peer) {
        starts = shmem.myPe() == 0;
        plays = starts || shmem.myPe() == peer;
        other = starts ? peer : 0;
        data = shmem.mallocLong(1);
        signal = shmem.mallocLong(1);
        mail = shmem.world().newMailbox(Ball.class);
        mail.onMessage((ball, _) -> received = ball.hop());
    }

    static void run(LoopTimer timer) {
        LatencyProgram program = new LatencyProgram(timer.shmem(), timer.peer());
        long hops = 2L * Math.max(5, HOPS / 2 / timer.peerScale());
        timer.report("putSignal-hop", 0, timer.measure(hops, program::bySignal));
        timer.report("mailbox-hop", 0, timer.measure(hops, program::byMailbox));
        program.mail.free();
    }

    private void bySignal(long hops) {
        for (long i = 0; plays && i < (hops & -2); i++) {
            hop++;
            if (starts == (i % 2 == 0)) {
                outgoing[0] = hop;
                data.putSignal(0, outgoing, 0, 1, signal, 0, hop, SignalOp.SET, other);
            } else {
                signal.waitUntil(0, Compare.EQ, hop);
                LoopTimer.require(data.getLocal(0) == hop, "putSignal-hop");
            }
        }
    }

    private void byMailbox(long hops) {
        for (long i = 0; plays && i < (hops & -2); i++) {
            hop++;
            if (starts == (i % 2 == 0)) {
                mail.send(new Ball(hop), other);
                mail.poll();
            } else {
                while (received != hop) {
                    mail.poll();
                }
            }
        }
    }
}
