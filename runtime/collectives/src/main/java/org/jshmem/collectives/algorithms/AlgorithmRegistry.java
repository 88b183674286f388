package org.jshmem.collectives.algorithms;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every collective's algorithms. A line here lets settings and rules files name one, and makes the tests run it. The
 * numbers below 100 are Open MPI's, and the first of each list is the plainest.
 */
public final class AlgorithmRegistry {
    /**
     * A name and number that users may give.
     *
     * @param algorithm null for one of Open MPI's that we lack
     * @param runsAs the name of the algorithm that runs: this one, or else the most similar of ours
     */
    public record NamedAlgorithm(
            int number, String name, @Nullable Algorithm algorithm, String runsAs) {}

    public static final List<NamedAlgorithm> ALLGATHER = List.of(
            own(1, "linear", new LinearAllgather()),
            own(2, "bruck", new BruckAllgather()),
            own(3, "recursive_doubling", new RecursiveDoublingAllgather()),
            own(4, "ring", new RingAllgather()),
            alias(5, "neighbor", "ring"),
            alias(6, "two_proc", "linear"),
            alias(7, "sparbit", "bruck"),
            alias(8, "direct_messaging", "linear"),
            own(100, "shared", new SharedAllgather()),
            own(101, "hierarchical", new HierarchicalAllgather()));

    public static final List<NamedAlgorithm> ALLREDUCE = List.of(
            own(1, "basic_linear", new LinearAllreduce()),
            own(2, "nonoverlapping", new NonoverlappingAllreduce()),
            own(3, "recursive_doubling", new RecursiveDoublingAllreduce()),
            own(4, "ring", new RingAllreduce()),
            alias(5, "segmented_ring", "ring"),
            own(6, "rabenseifner", new RabenseifnerAllreduce()),
            alias(7, "allgather_reduce", "recursive_doubling"),
            own(100, "shared", new SharedAllreduce()),
            own(101, "hierarchical", new HierarchicalAllreduce()));

    public static final List<NamedAlgorithm> ALLTOALL = List.of(
            own(1, "linear", new LinearAlltoall()),
            own(2, "pairwise", new PairwiseAlltoall()),
            own(3, "modified_bruck", new BruckAlltoall()),
            alias(4, "linear_sync", "linear"),
            alias(5, "two_proc", "pairwise"),
            own(100, "shared", new SharedAlltoall()),
            alias(101, "hierarchical", "shared"));

    public static final List<NamedAlgorithm> BARRIER = List.of(
            own(1, "linear", new LinearBarrier()),
            alias(2, "double_ring", "tree"),
            own(3, "recursive_doubling", new RecursiveDoublingBarrier()),
            own(4, "bruck", new BruckBarrier()),
            alias(5, "two_proc", "recursive_doubling"),
            own(6, "tree", new TreeBarrier()),
            own(100, "shared", new SharedBarrier()),
            own(101, "hierarchical", new HierarchicalBarrier()));

    public static final List<NamedAlgorithm> BCAST = List.of(
            own(1, "basic_linear", new LinearBroadcast()),
            own(2, "chain", new ChainBroadcast()),
            own(3, "pipeline", new PipelineBroadcast()),
            alias(4, "split_binary_tree", "binary_tree"),
            own(5, "binary_tree", new BinaryTreeBroadcast()),
            own(6, "binomial", new BinomialBroadcast()),
            own(7, "knomial", new KnomialBroadcast()),
            own(8, "scatter_allgather", new ScatterAllgatherBroadcast()),
            alias(9, "scatter_allgather_ring", "scatter_allgather"),
            own(100, "shared", new SharedBroadcast()),
            own(101, "hierarchical", new HierarchicalBroadcast()));

    public static final List<NamedAlgorithm> GATHER = List.of(
            own(1, "basic_linear", new LinearGather()),
            own(2, "binomial", new BinomialGather()),
            alias(3, "linear_sync", "basic_linear"),
            own(100, "shared", new SharedGather()),
            alias(101, "hierarchical", "shared"));

    public static final List<NamedAlgorithm> REDUCE = List.of(
            own(1, "linear", new LinearReduce()),
            own(2, "chain", new ChainReduce()),
            own(3, "pipeline", new PipelineReduce()),
            alias(4, "binary", "binomial"),
            own(5, "binomial", new BinomialReduce()),
            alias(6, "in_order_binary", "binomial"),
            own(7, "rabenseifner", new RabenseifnerReduce()),
            alias(8, "knomial", "binomial"),
            own(100, "shared", new SharedReduce()),
            own(101, "hierarchical", new HierarchicalReduce()));

    public static final List<NamedAlgorithm> REDUCE_SCATTER = List.of(
            alias(1, "non_overlapping", "recursive_halving"),
            own(2, "recursive_halving", new HalvingReduceScatter()),
            own(3, "ring", new RingReduceScatter()),
            alias(4, "butterfly", "recursive_halving"),
            own(100, "shared", new SharedReduceScatter()),
            alias(101, "hierarchical", "shared"));

    public static final List<NamedAlgorithm> SCAN = List.of(
            own(1, "linear", new LinearScan()),
            own(2, "recursive_doubling", new RecursiveDoublingScan()),
            own(100, "shared", new SharedScan()),
            alias(101, "hierarchical", "shared"));

    public static final List<NamedAlgorithm> SCATTER = List.of(
            own(1, "basic_linear", new LinearScatter()),
            own(2, "binomial", new BinomialScatter()),
            alias(3, "linear_nb", "basic_linear"),
            own(100, "shared", new SharedScatter()),
            alias(101, "hierarchical", "shared"));

    private AlgorithmRegistry() {}

    private static NamedAlgorithm own(int number, String name, Algorithm algorithm) {
        return new NamedAlgorithm(number, name, algorithm, name);
    }

    private static NamedAlgorithm alias(int number, String name, String runsAs) {
        return new NamedAlgorithm(number, name, null, runsAs);
    }
}
