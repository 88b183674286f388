package org.jshmem.data;

import java.util.function.Supplier;
import org.jshmem.Team;
import org.jshmem.internal.NeighbourExchange;

/**
 * Fills the halos of some grids of one team, in one message for each neighbour. The grids may differ in their element
 * type, halo and walls. It needs no set-up, and may be kept and used again, which allocates nothing.
 *
 * {@snippet :
 * try (HaloExchange halos = exchange.start(grids, "PointLoop.forEach", identity, description)) {
 *     compute(split.interior());
 *     halos.finish();
 *     compute(split.edges());
 * }
 * }
 *
 * <p>The neighbours go on whatever happens here, so call {@link #finish} even if the work between has thrown. After an
 * interrupt the program may make the call again. Work that cannot be repeated therefore either comes after
 * {@link #finish}, or is followed by {@link #finishUninterruptibly}.
 */
final class HaloExchange implements AutoCloseable {
    private static final Grid[] NO_GRIDS = {};

    private final Team team;
    private final NeighbourExchange messages;
    private Grid[] grids = NO_GRIDS;
    private boolean resumed;

    HaloExchange(Team team) {
        this.team = team;
        this.messages = new NeighbourExchange(team);
    }

    /**
     * Sends the grids' edges, and fills the parts of their halos that this PE's own points give.
     *
     * @param grids no grid twice; the array is kept until the exchange closes
     * @param name what a profile calls it
     * @param identity what must be the same on all PEs, besides the name, the grids and their walls
     * @param description completes "PE 3 calls"; it is asked for only when something goes wrong
     */
    HaloExchange start(Grid[] grids, String name, long identity, Supplier<String> description) {
        team.checkCollectiveAllowed();
        for (Grid grid : grids) {
            if (!grid.team().equals(team)) {
                throw new IllegalArgumentException("the halos of " + grid.describe()
                        + " cannot be exchanged in this call, since the grid belongs to another team");
            }
        }
        this.grids = grids;
        try {
            for (Grid grid : grids) {
                HaloPlan plan = grid.haloPlan();
                messages.add(plan.messages, grid.array(), grid.array());
                identity = NeighbourExchange.identity(NeighbourExchange.identity(identity, grid.number), plan.wallCode);
            }
            resumed = messages.start(name, identity, description);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        for (Grid grid : grids) {
            grid.haloPlan().fillOwnPart(grid.tileValues());
        }
        return this;
    }

    /** Whether this exchange takes up one that an interrupt ended. */
    boolean isResumed() {
        return resumed;
    }

    /** Waits for the neighbours, and fills the rest of the halos. */
    void finish() {
        messages.finish();
        completeHalos();
    }

    /** The same, but an interrupt does not end the wait, and stays set. */
    void finishUninterruptibly() {
        messages.finishUninterruptibly();
        completeHalos();
    }

    @Override
    public void close() {
        grids = NO_GRIDS;
        messages.close();
    }

    private void completeHalos() {
        for (Grid grid : grids) {
            grid.haloPlan().correctSignsOfReceivedPart(grid.tileValues());
            grid.freshness.halosExchanged();
        }
    }
}
