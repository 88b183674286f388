package org.jshmem.data;

import java.util.List;
import org.jshmem.Compare;
import org.jshmem.HeapExhaustedException;
import org.jshmem.ReduceOp;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.data.HaloPlan.HaloBox;

/**
 * Fills one grid's halo, with one signalled put to each neighbour.
 *
 * <p>The inbox has two halves, which the exchanges use in turn. No acknowledgement is needed: neighbours signal each
 * other even if only one has data, so a PE that starts exchange n + 2 has heard from each in exchange n + 1, and they
 * had emptied that half by then.
 */
final class HaloExchange {
    /** A neighbour's place among this PE's, or this PE's among a neighbour's: its signal, and its part of an inbox. */
    private record InboxSlot(int signal, long offset) {}

    @SuppressWarnings("ArrayRecordComponent") // A loop over a list would allocate its iterator.
    private record Neighbour(
            int pe, HaloBox[] sent, InboxSlot there, HaloBox[] received, int receivedPoints, InboxSlot here) {}

    private final TileLayout layout;
    private final double[] values;
    private final HaloBox[] own;
    private final Neighbour[] neighbours;
    private final double[] packed;
    private final long half;
    private final SymmetricDoubleArray inbox;
    private final SymmetricLongArray signals;
    private long finished;
    private boolean sent;

    /** Collective. */
    HaloExchange(Team team, TileLayout layout, double[] values) {
        this.layout = layout;
        this.values = values;
        HaloPlan plan = new HaloPlan(layout);
        int me = layout.pe;
        List<Integer> pes = plan.neighbours(me);
        own = plan.boxes(me, me).toArray(new HaloBox[0]);
        neighbours = new Neighbour[pes.size()];
        long incoming = 0;
        int largest = 0;
        for (int n = 0; n < neighbours.length; n++) {
            int pe = pes.get(n);
            int points = plan.points(pe, me);
            neighbours[n] = new Neighbour(
                    pe,
                    plan.boxes(me, pe).toArray(new HaloBox[0]),
                    slot(plan, me, pe),
                    plan.boxes(pe, me).toArray(new HaloBox[0]),
                    points,
                    new InboxSlot(n, incoming));
            incoming += points;
            largest = Math.max(largest, Math.max(points, plan.points(me, pe)));
        }
        packed = new double[largest];
        long[] most = {incoming, neighbours.length};
        team.reduce(ReduceOp.MAX, most);
        half = most[0];
        inbox = team.mallocDouble(2 * half);
        try {
            signals = team.mallocLong(most[1]);
        } catch (HeapExhaustedException e) {
            inbox.free();
            throw e;
        }
    }

    /** Fills what this PE's own tile gives to its halo, and sends its edges unless an interrupted exchange has. */
    void start() {
        for (HaloBox box : own) {
            copy(
                    values,
                    source(box),
                    layout.stride(0),
                    layout.stride(1),
                    values,
                    dest(box),
                    layout.stride(0),
                    layout.stride(1),
                    box);
        }
        if (sent) {
            return;
        }
        for (Neighbour to : neighbours) {
            int count = 0;
            for (HaloBox box : to.sent) {
                copy(
                        values,
                        source(box),
                        layout.stride(0),
                        layout.stride(1),
                        packed,
                        count,
                        planeLength(box),
                        box.columns().length(),
                        box);
                count += box.points();
            }
            inbox.putSignal(
                    finished % 2 * half + to.there.offset,
                    packed,
                    0,
                    count,
                    signals,
                    to.there.signal,
                    finished + 1,
                    SignalOp.SET,
                    to.pe);
        }
        sent = true;
    }

    void finish() {
        if (neighbours.length > 0) {
            // A test that fails polls the network. A PE that is late for every exchange would otherwise never poll, so
            // each message would wake the transport's thread in the middle of its sweep, and keep it late.
            var _ = signals.test(0, Compare.LT, 0);
        }
        for (Neighbour from : neighbours) {
            signals.waitUntil(from.here.signal, Compare.GT, finished);
            inbox.getLocal(finished % 2 * half + from.here.offset, packed, 0, from.receivedPoints);
            int count = 0;
            for (HaloBox box : from.received) {
                copy(
                        packed,
                        count,
                        planeLength(box),
                        box.columns().length(),
                        values,
                        dest(box),
                        layout.stride(0),
                        layout.stride(1),
                        box);
                count += box.points();
            }
        }
        finished++;
        sent = false;
    }

    /** Collective. */
    void free() {
        signals.free();
        inbox.free();
    }

    private static InboxSlot slot(HaloPlan plan, int sender, int receiver) {
        List<Integer> senders = plan.neighbours(receiver);
        int signal = senders.indexOf(sender);
        long offset = 0;
        for (int earlier : senders.subList(0, signal)) {
            offset += plan.points(earlier, receiver);
        }
        return new InboxSlot(signal, offset);
    }

    private int source(HaloBox box) {
        return layout.index(
                box.planes().source(), box.rows().source(), box.columns().source());
    }

    private int dest(HaloBox box) {
        return layout.index(
                box.planes().dest(), box.rows().dest(), box.columns().dest());
    }

    private static int planeLength(HaloBox box) {
        return box.rows().length() * box.columns().length();
    }

    private static void copy(
            double[] source,
            int from,
            int sourcePlane,
            int sourceRow,
            double[] dest,
            int to,
            int destPlane,
            int destRow,
            HaloBox box) {
        int columns = box.columns().length();
        for (int plane = 0; plane < box.planes().length(); plane++) {
            for (int row = 0; row < box.rows().length(); row++) {
                System.arraycopy(
                        source,
                        from + plane * sourcePlane + row * sourceRow,
                        dest,
                        to + plane * destPlane + row * destRow,
                        columns);
            }
        }
    }
}
