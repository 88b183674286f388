package org.jshmem.collectives.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.AlgorithmRegistry;
import org.jshmem.collectives.algorithms.AlgorithmRegistry.NamedAlgorithm;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.ValueFormats;

/** The collectives that have algorithms to choose from, with Open MPI's ids. */
public enum CollectiveKind {
    ALLGATHER(0, AlgorithmRegistry.ALLGATHER),
    ALLREDUCE(2, AlgorithmRegistry.ALLREDUCE),
    ALLTOALL(3, AlgorithmRegistry.ALLTOALL),
    BARRIER(6, AlgorithmRegistry.BARRIER),
    BCAST(7, AlgorithmRegistry.BCAST),
    GATHER(9, AlgorithmRegistry.GATHER),
    REDUCE(11, AlgorithmRegistry.REDUCE),
    REDUCE_SCATTER(12, AlgorithmRegistry.REDUCE_SCATTER),
    SCAN(14, AlgorithmRegistry.SCAN),
    SCATTER(15, AlgorithmRegistry.SCATTER);

    /** Algorithm 0, which leaves the choice to the fixed rules. */
    public static final String IGNORE = "ignore";

    public static final String SHARED = "shared";
    public static final String HIERARCHICAL = "hierarchical";

    private final int id;

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot change, and algorithms keep no state.
    private final List<NamedAlgorithm> algorithms;

    CollectiveKind(int id, List<NamedAlgorithm> algorithms) {
        this.id = id;
        this.algorithms = algorithms;
    }

    /** The name in settings and rules files. */
    public String label() {
        return ValueFormats.name(this);
    }

    /** The algorithms that we have. */
    public List<String> implementedAlgorithms() {
        return algorithms.stream()
                .filter(named -> named.algorithm() != null)
                .map(NamedAlgorithm::name)
                .toList();
    }

    /** One of {@link #implementedAlgorithms}. */
    public Algorithm algorithm(String name) {
        return Objects.requireNonNull(named(name).algorithm());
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
                return entry.getValue();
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
        return name.equals(IGNORE) ? name : named(name).runsAs();
    }

    boolean hasHierarchical() {
        return named(HIERARCHICAL).algorithm() != null;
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
        for (NamedAlgorithm named : algorithms) {
            names.put(named.number(), named.name());
        }
        return names;
    }

    private NamedAlgorithm named(String name) {
        for (NamedAlgorithm named : algorithms) {
            if (named.name().equals(name)) {
                return named;
            }
        }
        throw new IllegalArgumentException(label() + " has no algorithm " + name);
    }
}
