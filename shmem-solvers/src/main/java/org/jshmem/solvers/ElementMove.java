package org.jshmem.solvers;

import org.jshmem.internal.ExchangePlan;

/** Copies a vector from one layout to another. A long one travels in rounds, which bounds the team's buffers. */
final class ElementMove {
    private static final int ROUND_ELEMENTS = 1 << 20;

    private final ExchangePlan[] rounds;
    private final int keptFrom;
    private final int keptTo;
    private final int kept;

    ElementMove(VectorLayout from, VectorLayout to) {
        long mostMoved = 1;
        for (int pe = 0; pe < from.pes; pe++) {
            long longer = Math.max(from.start(pe + 1) - from.start(pe), to.start(pe + 1) - to.start(pe));
            mostMoved = Math.max(mostMoved, longer - overlap(from, pe, to, pe));
        }
        rounds = new ExchangePlan[(int) Math.ceilDiv(mostMoved, ROUND_ELEMENTS)];
        for (int round = 0; round < rounds.length; round++) {
            rounds[round] = plan(from, to, round);
        }
        long firstKept = Math.max(from.start(), to.start());
        kept = overlap(from, from.pe, to, to.pe);
        keptFrom = kept == 0 ? 0 : (int) (firstKept - from.start());
        keptTo = kept == 0 ? 0 : (int) (firstKept - to.start());
    }

    void run(NamedCalls call, double[] source, double[] dest) {
        for (ExchangePlan round : rounds) {
            call.startExchange(round, source, dest);
            call.finishExchange();
        }
        System.arraycopy(source, keptFrom, dest, keptTo, kept);
    }

    private ExchangePlan plan(VectorLayout from, VectorLayout to, int round) {
        ExchangePlan.Builder plan = new ExchangePlan.Builder();
        for (int pe = 0; pe < from.pes; pe++) {
            if (pe != from.pe) {
                int sent = overlap(from, from.pe, to, pe);
                int firstSent = (int) Math.max(0, to.start(pe) - from.start());
                plan.send(pe, firstSent + cut(sent, round), cut(sent, round + 1) - cut(sent, round));
                int received = overlap(from, pe, to, to.pe);
                int firstReceived = (int) Math.max(0, from.start(pe) - to.start());
                plan.receive(pe, firstReceived + cut(received, round), cut(received, round + 1) - cut(received, round));
            }
        }
        return plan.build();
    }

    private int cut(int elements, int round) {
        return (int) VectorLayout.evenCut(elements, round, rounds.length);
    }

    private static int overlap(VectorLayout from, int sender, VectorLayout to, int receiver) {
        long end = Math.min(from.start(sender + 1), to.start(receiver + 1));
        return (int) Math.max(0, end - Math.max(from.start(sender), to.start(receiver)));
    }
}
