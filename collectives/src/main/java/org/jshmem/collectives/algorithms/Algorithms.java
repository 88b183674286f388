package org.jshmem.collectives.algorithms;

/** Finds an algorithm by name. Only the classes that a job uses are ever loaded. */
public final class Algorithms {
    private Algorithms() {}

    public static Algorithm create(String collective, String algorithm) {
        return switch (collective + " " + algorithm) {
            case "barrier linear" -> new LinearBarrier();
            case "barrier recursive_doubling" -> new RecursiveDoublingBarrier();
            case "barrier bruck" -> new BruckBarrier();
            case "barrier tree" -> new TreeBarrier();
            case "barrier shared" -> new SharedBarrier();
            case "barrier hierarchical" -> new HierarchicalBarrier();
            case "bcast basic_linear" -> new LinearBroadcast();
            case "bcast chain" -> new ChainBroadcast();
            case "bcast pipeline" -> new PipelineBroadcast();
            case "bcast binary_tree" -> new BinaryTreeBroadcast();
            case "bcast binomial" -> new BinomialBroadcast();
            case "bcast knomial" -> new KnomialBroadcast();
            case "bcast scatter_allgather" -> new ScatterAllgatherBroadcast();
            case "bcast shared" -> new SharedBroadcast();
            case "bcast hierarchical" -> new HierarchicalBroadcast();
            case "reduce linear" -> new LinearReduce();
            case "reduce chain" -> new ChainReduce();
            case "reduce pipeline" -> new PipelineReduce();
            case "reduce binomial" -> new BinomialReduce();
            case "reduce rabenseifner" -> new RabenseifnerReduce();
            case "reduce shared" -> new SharedReduce();
            case "reduce hierarchical" -> new HierarchicalReduce();
            case "allreduce basic_linear" -> new LinearAllreduce();
            case "allreduce recursive_doubling" -> new RecursiveDoublingAllreduce();
            case "allreduce ring" -> new RingAllreduce();
            case "allreduce rabenseifner" -> new RabenseifnerAllreduce();
            case "allreduce shared" -> new SharedAllreduce();
            case "allreduce hierarchical" -> new HierarchicalAllreduce();
            case "allgather linear" -> new LinearAllgather();
            case "allgather bruck" -> new BruckAllgather();
            case "allgather recursive_doubling" -> new RecursiveDoublingAllgather();
            case "allgather ring" -> new RingAllgather();
            case "allgather shared" -> new SharedAllgather();
            case "allgather hierarchical" -> new HierarchicalAllgather();
            case "alltoall linear" -> new LinearAlltoall();
            case "alltoall pairwise" -> new PairwiseAlltoall();
            case "alltoall modified_bruck" -> new BruckAlltoall();
            case "alltoall shared" -> new SharedAlltoall();
            case "gather basic_linear" -> new LinearGather();
            case "gather binomial" -> new BinomialGather();
            case "gather shared" -> new SharedGather();
            case "scatter basic_linear" -> new LinearScatter();
            case "scatter binomial" -> new BinomialScatter();
            case "scatter shared" -> new SharedScatter();
            case "reduce_scatter recursive_halving" -> new HalvingReduceScatter();
            case "reduce_scatter ring" -> new RingReduceScatter();
            case "reduce_scatter shared" -> new SharedReduceScatter();
            case "scan linear" -> new LinearScan();
            case "scan recursive_doubling" -> new RecursiveDoublingScan();
            case "scan shared" -> new SharedScan();
            default -> throw new IllegalArgumentException(collective + " has no algorithm " + algorithm);
        };
    }
}
