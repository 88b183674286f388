package org.jshmem.spml;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;

/**
 * Chooses a transport per peer. Components take turns by priority; in each turn the PEs that still lack a way to some
 * peer exchange cards, try each other, and exchange the results, so that both ends of a pair decide alike.
 */
final class TransportSelection {
    /** An open transport and the name of its component. */
    record Route(String name, Transport transport) {}

    private final PeEnvironment me;
    private final Log log;
    private final Route[] routes;
    private final BitSet unreached = new BitSet();
    /** Why each component, by name, does not reach each PE. */
    private final Map<String, String[]> refusals = new LinkedHashMap<>();

    private final List<Transport> opened = new ArrayList<>();

    private TransportSelection(PeEnvironment me, Log log) {
        this.me = me;
        this.log = log;
        this.routes = new Route[me.size()];
        unreached.set(0, me.size());
        unreached.clear(me.rank());
        routes[me.rank()] = new Route("self", new SelfTransport(me));
    }

    /** Collective: the route to every PE, by rank. */
    static List<Route> choose(PeEnvironment me, List<TransportComponent> admitted, Log log) {
        TransportSelection selection = new TransportSelection(me, log);
        try {
            admitted.forEach(selection::offer);
            selection.requireAllReached();
            return List.of(selection.routes);
        } catch (RuntimeException | Error e) {
            selection.opened.forEach(Transport::close);
            throw e;
        }
    }

    private void offer(TransportComponent component) {
        if (unreached.isEmpty()) {
            if (me.job().exchange("").stream().anyMatch(card -> !card.isEmpty())) {
                exchangeIfOneSided(0, unreached);
            }
            log.say(component.name() + " is not opened: every peer has a transport");
            return;
        }
        Transport transport = component.open(me);
        opened.add(transport);
        BitSet won = findMutuallyReachable(component.name(), transport);
        if (won.isEmpty()) {
            log.say(component.name() + " wins no peer and is closed");
            opened.remove(transport);
            transport.close();
            return;
        }
        log.say(component.name() + " is selected for PE " + RankSets.format(won));
        Route route = new Route(component.name(), transport);
        won.stream().forEach(pe -> routes[pe] = route);
        unreached.andNot(won);
        transport.start();
    }

    /** The peers that this PE reaches and that reach it. */
    private BitSet findMutuallyReachable(String name, Transport transport) {
        List<String> cards = me.job().exchange(transport.card());
        BitSet reached = new BitSet();
        long checksum = 0;
        for (int pe = unreached.nextSetBit(0); pe >= 0; pe = unreached.nextSetBit(pe + 1)) {
            Optional<String> refusal = transport.tryReach(pe, cards.get(pe));
            if (refusal.isPresent()) {
                refuse(name, pe, refusal.get());
            } else {
                reached.set(pe);
                checksum ^= pairHash(me.rank(), pe);
            }
        }
        List<String> reachedByPe = exchangeIfOneSided(checksum, reached);
        for (int pe = 0; pe < reachedByPe.size(); pe++) {
            if (reached.get(pe) && !RankSets.contains(reachedByPe.get(pe), me.rank())) {
                refuse(name, pe, "that PE cannot reach this one");
                reached.clear(pe);
            }
        }
        return reached;
    }

    /**
     * Whom each PE reaches, or nothing if all pairs agree. The sets can be as long as the job is large, so the PEs
     * first exchange checksums, in which a pair's hash cancels out when both ends have counted it.
     */
    private List<String> exchangeIfOneSided(long checksum, BitSet reached) {
        boolean allAgree = me.job().exchange(Long.toHexString(checksum), TransportSelection::cancelOut);
        return allAgree ? List.of() : me.job().exchange(RankSets.format(reached));
    }

    private static boolean cancelOut(List<String> checksums) {
        long all = 0;
        for (String checksum : checksums) {
            all ^= Long.parseUnsignedLong(checksum, 16);
        }
        return all == 0;
    }

    private static long pairHash(int one, int other) {
        return new SplittableRandom((long) Math.min(one, other) << Integer.SIZE | Math.max(one, other)).nextLong();
    }

    private void refuse(String name, int pe, String reason) {
        refusals.computeIfAbsent(name, _ -> new String[me.size()])[pe] = reason;
        if (log.enabled()) {
            log.say(name + " does not reach PE " + pe + ": " + reason);
        }
    }

    private void requireAllReached() {
        int pe = unreached.nextSetBit(0);
        if (pe >= 0) {
            StringBuilder reasons = new StringBuilder();
            refusals.forEach((name, byPe) -> reasons.append("\n  " + name + ": " + byPe[pe]));
            String list = me.settings().text(SpmlSettings.FRAMEWORK.selector());
            String advice = list.isEmpty()
                    ? "Give a transport that reaches it a priority of 0 or more."
                    : "The setting spml=" + list + " admits no other: unset it, or add tcp.";
            throw Fault.badInput(
                    "No transport joins " + me.name(me.rank()) + " and " + me.name(pe) + "." + reasons + "\n" + advice);
        }
    }
}
