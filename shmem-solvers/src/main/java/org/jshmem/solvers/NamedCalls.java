package org.jshmem.solvers;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.ExchangePlan;
import org.jshmem.internal.NeighbourExchange;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls of one vector or matrix, under the names that reports and profiles show. A call that is made again
 * allocates nothing. Closing ends the open call.
 */
final class NamedCalls implements AutoCloseable {
    /** Stands for a vector that a method does not take. Vectors are numbered from 1. */
    static final long NO_VECTOR = 0;

    private final Team team;
    private final String subject;
    private final long number;
    private final NeighbourExchange exchange;
    private final Map<String, CompoundCall> known = new HashMap<>();
    private final Supplier<String> description = this::describe;

    // The open call.
    private @Nullable CompoundCall call;
    private String name = "";
    private long x;
    private long dest;
    private boolean hasExchanged;

    NamedCalls(Team team, String subject, long number) {
        this.team = team;
        this.subject = subject;
        this.number = number;
        this.exchange = new NeighbourExchange(team);
    }

    /** Opens a call that has no arguments, with a name such as {@code DenseVector.sum}. */
    CompoundCall open(String name) {
        CompoundCall named = known.get(name);
        if (named == null) {
            named = withVector(name, NO_VECTOR);
            known.put(name, named);
        }
        return named.open();
    }

    /** Describes a call that takes the vector with this number. */
    CompoundCall withVector(String name, long x) {
        return new CompoundCall(team, name, describe(name, x, NO_VECTOR), number, x);
    }

    /** Opens a call that is made of exchanges with neighbours, and takes the vectors with these numbers. */
    NamedCalls openExchanges(String name, long x, long dest) {
        this.call = open(name);
        this.name = name;
        this.x = x;
        this.dest = dest;
        this.hasExchanged = false;
        return this;
    }

    void startExchange(ExchangePlan plan, double[] source, double[] target) {
        exchange.add(plan, source, target);
        exchange.start(name, NeighbourExchange.identity(NeighbourExchange.identity(number, x), dest), description);
    }

    /** An interrupt ends only a call's first wait, since the call could not be made again after that. */
    void finishExchange() {
        if (hasExchanged) {
            exchange.finishUninterruptibly();
        } else {
            exchange.finish();
        }
        hasExchanged = true;
        exchange.close();
    }

    @Override
    public void close() {
        try (CompoundCall _ = call) {
            call = null;
            exchange.close();
        }
    }

    private String describe() {
        return describe(name, x, dest);
    }

    private String describe(String name, long x, long dest) {
        String arguments = (x == NO_VECTOR ? "" : "vector " + x) + (dest == NO_VECTOR ? "" : ", vector " + dest);
        return name.substring(name.indexOf('.') + 1) + "(" + arguments + ") of " + subject;
    }
}
