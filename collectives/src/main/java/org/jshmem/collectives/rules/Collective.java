package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jshmem.mca.Spelling;
import org.jshmem.mca.Values;

/**
 * Open MPI's collectives that we have, with its ids, and its algorithms in the order of their numbers. In these lists
 * {@code a>b} means that we have no {@code a}, and use {@code b} in its place.
 */
public enum Collective {
    ALLGATHER(
            0,
            "linear bruck recursive_doubling ring neighbor>ring two_proc>linear sparbit>bruck direct_messaging>linear",
            true),
    ALLREDUCE(
            2,
            "basic_linear nonoverlapping>basic_linear recursive_doubling ring segmented_ring>ring rabenseifner"
                    + " allgather_reduce>recursive_doubling",
            true),
    ALLTOALL(3, "linear pairwise modified_bruck linear_sync>linear two_proc>pairwise", false),
    BARRIER(6, "linear double_ring>tree recursive_doubling bruck two_proc>recursive_doubling tree", true),
    BCAST(
            7,
            "basic_linear chain pipeline split_binary_tree>binary_tree binary_tree binomial knomial scatter_allgather"
                    + " scatter_allgather_ring>scatter_allgather",
            true),
    GATHER(9, "basic_linear binomial linear_sync>basic_linear", false),
    REDUCE(
            11,
            "linear chain pipeline binary>binomial binomial in_order_binary>binomial rabenseifner knomial>binomial",
            true),
    REDUCE_SCATTER(12, "non_overlapping>recursive_halving recursive_halving ring butterfly>recursive_halving", false),
    SCAN(14, "linear recursive_doubling", false),
    SCATTER(15, "basic_linear binomial linear_nb>basic_linear", false);

    /** Algorithm 0, which leaves the choice to the fixed rules. */
    public static final String IGNORE = "ignore";

    public static final String SHARED = "shared";
    public static final String HIERARCHICAL = "hierarchical";

    /** The number of {@code shared}, far from Open MPI's; {@code hierarchical} has the next. */
    private static final int OWN_NUMBERS = 100;

    private final int id;
    private final String algorithms;
    private final boolean hierarchical;

    Collective(int id, String algorithms, boolean hierarchical) {
        this.id = id;
        this.algorithms = algorithms;
        this.hierarchical = hierarchical;
    }

    /** The name in settings and rules files. */
    public String label() {
        return Values.name(this);
    }

    /** The algorithms that we have. */
    public List<String> ours() {
        List<String> ours = new ArrayList<>();
        for (String name : numbered().values()) {
            if (!name.equals(IGNORE) && nearest(name).equals(name)) {
                ours.add(name);
            }
        }
        return ours;
    }

    int id() {
        return id;
    }

    /**
     * The name of the algorithm that a user gave by name or number, be it one of ours or not.
     *
     * @throws IllegalArgumentException with the choices
     */
    String parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        String name = word.equals("bruck_k_fanout") ? "bruck" : word;
        Map<Integer, String> numbered = numbered();
        for (Map.Entry<Integer, String> entry : numbered.entrySet()) {
            if (entry.getValue().equals(name) || entry.getKey().toString().equals(name)) {
                // A file may name it in 100,000 rules.
                return entry.getValue().intern();
            }
        }
        String hint =
                name.isEmpty() || Character.isDigit(name.charAt(0)) ? "" : Spelling.suggest(name, numbered.values());
        throw new IllegalArgumentException("expected one of " + choices() + "." + hint);
    }

    /** Our algorithms, with their numbers. */
    String choices() {
        StringJoiner choices = new StringJoiner(", ");
        for (Map.Entry<Integer, String> entry : numbered().entrySet()) {
            if (nearest(entry.getValue()).equals(entry.getValue())) {
                choices.add(entry.getKey() + " " + entry.getValue());
            }
        }
        return choices.toString();
    }

    /** Ours that is most like a parsed one. */
    String nearest(String name) {
        if (name.equals(HIERARCHICAL) && !hierarchical) {
            return SHARED;
        }
        for (String entry : algorithms.split(" ")) {
            int arrow = entry.indexOf('>');
            if (arrow > 0 && entry.substring(0, arrow).equals(name)) {
                return entry.substring(arrow + 1);
            }
        }
        return name;
    }

    boolean hasHierarchical() {
        return hierarchical;
    }

    /** The size by which Open MPI's rules files choose, given the bytes in one PE's buffer or block. */
    long ruleSize(long bytes, int width, int pes) {
        return switch (this) {
            case ALLREDUCE, BARRIER, BCAST, REDUCE -> bytes;
            case ALLGATHER, ALLTOALL, GATHER, REDUCE_SCATTER, SCATTER -> bytes * pes;
            case SCAN -> (long) width * pes;
        };
    }

    private Map<Integer, String> numbered() {
        Map<Integer, String> names = new LinkedHashMap<>();
        names.put(0, IGNORE);
        for (String entry : algorithms.split(" ")) {
            names.put(names.size(), entry.split(">")[0]);
        }
        names.put(OWN_NUMBERS, SHARED);
        names.put(OWN_NUMBERS + 1, HIERARCHICAL);
        return names;
    }
}
