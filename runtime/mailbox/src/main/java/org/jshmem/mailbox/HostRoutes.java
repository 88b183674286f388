package org.jshmem.mailbox;

import java.util.stream.IntStream;
import org.jshmem.spml.SpmlSettings.MailboxRouting;

/**
 * Which PE of each other host relays one PE's batches there. It is the one in the same place on its host, so all PEs
 * share the work, and on hosts of one size two relays serve each other over one connection.
 */
final class HostRoutes {
    /** Routing costs a hop and two copies, so it must cut the remote peers by this factor, and from at least so many. */
    private static final int LEAST_SAVING = 4;

    private static final int LEAST_REMOTE_PEERS = 32;

    private final int[] hostOf;
    private final int[] sizes;
    private final int[] relays;
    private final int ownHost;

    /** {@code hostOf} gives each rank's host, and the hosts are numbered from 0. */
    HostRoutes(int[] hostOf, int rank) {
        this.hostOf = hostOf;
        this.ownHost = hostOf[rank];
        this.sizes = new int[IntStream.of(hostOf).max().orElseThrow() + 1];
        this.relays = new int[sizes.length];
        int[] places = new int[hostOf.length];
        for (int pe = 0; pe < hostOf.length; pe++) {
            places[pe] = sizes[hostOf[pe]]++;
        }
        for (int pe = 0; pe < hostOf.length; pe++) {
            if (places[pe] == places[rank] % sizes[hostOf[pe]]) {
                relays[hostOf[pe]] = pe;
            }
        }
    }

    /** Whether a mailbox routes. All PEs get the same answer. */
    boolean areUsed(MailboxRouting setting) {
        long pes = hostOf.length;
        long direct = IntStream.of(sizes).mapToLong(size -> size * (pes - size)).sum();
        return switch (setting) {
            case OFF -> false;
            case ON -> direct > 0;
            case AUTO -> direct >= LEAST_REMOTE_PEERS * pes && direct >= LEAST_SAVING * pes * (sizes.length - 1);
        };
    }

    /** About how many PEs write to one: a PE of each other host, and those of its own. The same on all PEs. */
    int hopPeers() {
        return sizes.length - 1 + IntStream.of(sizes).max().orElseThrow() - 1;
    }

    boolean isRemote(int pe) {
        return hostOf[pe] != ownHost;
    }

    /** Where this PE sends what is meant for another. */
    int nextHop(int pe) {
        return isRemote(pe) ? relays[hostOf[pe]] : pe;
    }
}
