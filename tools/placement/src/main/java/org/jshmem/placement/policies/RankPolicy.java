package org.jshmem.placement.policies;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jshmem.topology.TopologyLevel;

/**
 * A value of {@code --rank-by}. It prints as {@code BYSOCKET:FILL}, and parses that form too.
 *
 * @param level the object of OBJECT; empty for Open MPI 5's bare {@code fill} and {@code span}, which mean the mapped one
 */
public record RankPolicy(RankKind kind, Optional<TopologyLevel> level, RankOrder order) {
    static final RankPolicy BY_SLOT = new RankPolicy(RankKind.SLOT, Optional.empty(), RankOrder.CYCLE);

    /** What ranks are dealt to. */
    public enum RankKind {
        SLOT,
        NODE,
        BOARD,
        OBJECT
    }

    /** How they are dealt to objects. */
    public enum RankOrder {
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
        String word =
                PolicyKeywords.matchPolicy(head[0], PolicyKeywords.withLevels("slot", "node", "board", "fill", "span"));
        RankOrder order = order(word);
        Optional<TopologyLevel> level = PolicyKeywords.level(word);
        RankKind kind = level.isPresent() || order != RankOrder.CYCLE
                ? RankKind.OBJECT
                : RankKind.valueOf(word.toUpperCase(Locale.ROOT));
        for (String modifier : PolicyKeywords.modifiers(head.length == 2 ? head[1] : "")) {
            RankOrder given = order(PolicyKeywords.match(modifier, List.of("span", "fill"), "modifier"));
            if (order != RankOrder.CYCLE && order != given) {
                throw new IllegalArgumentException("SPAN and FILL conflict. Give only one of them.");
            }
            order = given;
        }
        return new RankPolicy(kind, level, order);
    }

    @Override
    public String toString() {
        if (kind == RankKind.OBJECT && level.isEmpty()) {
            return order.name();
        }
        return "BY" + level.map(PolicyKeywords::spell).orElse(kind.name())
                + (order == RankOrder.CYCLE ? "" : ":" + order);
    }

    private static RankOrder order(String word) {
        return switch (word) {
            case "span" -> RankOrder.SPAN;
            case "fill" -> RankOrder.FILL;
            default -> RankOrder.CYCLE;
        };
    }
}
