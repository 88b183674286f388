package org.jshmem.data;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.NeighbourExchange;
import org.jspecify.annotations.Nullable;

/** The names, descriptions and identities of one grid's collective calls. Those of a program's steps are kept. */
final class GridCalls {
    /** A method of a grid that waits only for neighbours. */
    enum HaloMethod {
        EXCHANGE_HALOS("exchangeHalos"),
        APPLY("apply"),
        APPLY_ADD("applyAdd"),
        RESTRICT_TO("restrictTo"),
        PROLONG_ADD_TO("prolongAddTo");

        private final String method;
        private final String inDoubleGrid;
        private final String inFloatGrid;

        HaloMethod(String method) {
            this.method = method;
            this.inDoubleGrid = "DoubleGrid." + method;
            this.inFloatGrid = "FloatGrid." + method;
        }
    }

    private final Grid grid;
    private final Team team;
    private final Grid[] onlyThisGrid;
    private final HaloExchange exchange;
    private final Supplier<String> description = this::describeHaloCall;
    private final Map<String, CompoundCall> withoutArguments = new HashMap<>();
    private final Map<Grid, CompoundCall> dotWith = new WeakHashMap<>();

    // The latest call that waited only for neighbours.
    private HaloMethod haloMethod = HaloMethod.EXCHANGE_HALOS;
    private @Nullable Stencil stencil;
    private long otherNumber;

    GridCalls(Grid grid, Team team) {
        this.grid = grid;
        this.team = team;
        this.onlyThisGrid = new Grid[] {grid};
        this.exchange = new HaloExchange(team);
    }

    /** Opens a call that has no arguments. It allocates nothing after the first time. */
    CompoundCall open(String method) {
        CompoundCall call = withoutArguments.get(method);
        if (call == null) {
            call = describe(method, "", 0);
            withoutArguments.put(method, call);
        }
        return call.open();
    }

    /** Opens a call with arguments, given in words and as a number that must be the same on all PEs. */
    CompoundCall open(String method, String arguments, long identity) {
        return describe(method, arguments, identity).open();
    }

    CompoundCall openDot(Grid x) {
        CompoundCall call = dotWith.get(x);
        if (call == null) {
            call = describe("dot", otherName(numberOf(x)), numberOf(x));
            dotWith.put(x, call);
        }
        return call.open();
    }

    /** Starts to exchange the grid's halos, for a method that takes either both arguments or neither. */
    HaloExchange startExchange(HaloMethod method, @Nullable Stencil stencil, @Nullable Grid other) {
        this.haloMethod = method;
        this.stencil = stencil;
        this.otherNumber = other == null ? 0 : numberOf(other);
        String name = grid instanceof DoubleGrid ? method.inDoubleGrid : method.inFloatGrid;
        long identity = NeighbourExchange.identity(stencil == null ? 0 : stencil.identity, otherNumber);
        return exchange.start(onlyThisGrid, name, identity, description);
    }

    private CompoundCall describe(String method, String arguments, long identity) {
        String name = grid.getClass().getSimpleName() + "." + method;
        return new CompoundCall(
                team, name, method + "(" + arguments + ") of " + grid.describe(), grid.number, identity);
    }

    private String describeHaloCall() {
        String arguments = stencil == null ? "" : stencil.describe() + ", " + otherName(otherNumber);
        return haloMethod.method + "(" + arguments + ") of " + grid.describe() + grid.describeWalls();
    }

    /** This team's PEs may each pass a grid of another team of their own, so such a grid's number is not compared. */
    long numberOf(Grid other) {
        return other.team().equals(team) ? other.number : 0;
    }

    private static String otherName(long number) {
        return number == 0 ? "a grid of another team" : "grid " + number;
    }
}
