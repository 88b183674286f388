package org.jshmem.topology.placement;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jshmem.topology.Level;

/**
 * A value of {@code --rank-by}. It prints as {@code BYSOCKET:FILL}, and parses that form too.
 *
 * @param level the object of OBJECT; empty for Open MPI 5's bare {@code fill} and {@code span}, which mean the mapped one
 */
public record RankPolicy(Kind kind, Optional<Level> level, Order order) {
    static final RankPolicy BY_SLOT = new RankPolicy(Kind.SLOT, Optional.empty(), Order.CYCLE);

    /** What ranks are dealt to. */
    public enum Kind {
        SLOT,
        NODE,
        BOARD,
        OBJECT
    }

    /** How they are dealt to objects. */
    public enum Order {
        /** One to each object of a host in turn, host by host. */
        CYCLE,
        /** One to each object of all hosts in turn. */
        SPAN,
        /** All of one object before the next. */
        FILL
    }

    /**
     * Reads Open MPI 4's and 5's spellings.
     *
     * @throws IllegalArgumentException saying what is wrong
     */
    public static RankPolicy parse(String text) {
        String[] head = text.split(":", 2);
        String word = Words.matchPolicy(head[0], Words.withLevels("slot", "node", "board", "fill", "span"));
        Order order = order(word);
        Optional<Level> level = Words.level(word);
        Kind kind =
                level.isPresent() || order != Order.CYCLE ? Kind.OBJECT : Kind.valueOf(word.toUpperCase(Locale.ROOT));
        for (String modifier : Words.modifiers(head.length == 2 ? head[1] : "")) {
            Order given = order(Words.match(modifier, List.of("span", "fill"), "modifier"));
            if (order != Order.CYCLE && order != given) {
                throw new IllegalArgumentException("SPAN and FILL conflict. Give only one of them.");
            }
            order = given;
        }
        return new RankPolicy(kind, level, order);
    }

    @Override
    public String toString() {
        if (kind == Kind.OBJECT && level.isEmpty()) {
            return order.name();
        }
        return "BY" + level.map(Words::spell).orElse(kind.name()) + (order == Order.CYCLE ? "" : ":" + order);
    }

    private static Order order(String word) {
        return switch (word) {
            case "span" -> Order.SPAN;
            case "fill" -> Order.FILL;
            default -> Order.CYCLE;
        };
    }
}
