package org.jshmem.samples;

import java.util.*;
import java.util.stream.Collectors;
import org.jshmem.*;

/** Searches a Kronecker graph, as in Graph500, from vertex 0. Each vertex and its edges live on one PE. */
public final class BreadthFirstSearch {
    private record Edge(long from, long to) {}

    private record Visit(long vertex, int depth) {}

    private BreadthFirstSearch() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> run(shmem.world(), new ProgramArguments(args, "bfs [SCALE]").getInt(0, 14, 1, 40)));
    }

    private static void run(Team world, int scale) {
        List<Edge> edges = new ArrayList<>();
        for (long i = world.myPe(); i < 16L << scale; i += world.nPes()) {
            Edge edge = kroneckerEdge(scale, new SplittableRandom(i));
            edges.addAll(List.of(edge, new Edge(edge.to(), edge.from())));
        }
        world.redistribute(Edge.class, edges, edge -> world.ownerOf(edge.from()));
        Map<Long, List<Edge>> graph = edges.stream().collect(Collectors.groupingBy(Edge::from));

        long start = System.nanoTime();
        Map<Long, Integer> depths = new HashMap<>();
        List<Visit> found = new ArrayList<>();
        Mailbox<Visit> mail = world.newMailbox(Visit.class);
        mail.onMessage((visit, _) -> {
            if (depths.putIfAbsent(visit.vertex(), visit.depth()) == null) {
                found.add(visit);
            }
        });
        mail.send(new Visit(0, 0), world.ownerOf(0));
        for (mail.drain(); world.reduce(ReduceOp.SUM, found.size()) > 0; mail.drain()) {
            List<Visit> frontier = List.copyOf(found); // The handler may run inside send, and add to found.
            found.clear();
            for (Visit visit : frontier) {
                for (Edge edge : graph.getOrDefault(visit.vertex(), List.of())) {
                    mail.send(new Visit(edge.to(), visit.depth() + 1), world.ownerOf(edge.to()));
                }
            }
        }
        double rate = (16L << scale) * 1e3 / (System.nanoTime() - start);

        // Depths are right if each is one more than the least among its neighbours, and the root's is 0.
        Map<Long, Integer> least = new HashMap<>(world.ownerOf(0) == world.myPe() ? Map.of(0L, 0) : Map.of());
        List<Visit> offers = edges.stream()
                .filter(edge -> depths.containsKey(edge.from()))
                .map(edge -> new Visit(edge.to(), depths.getOrDefault(edge.from(), 0) + 1))
                .toList();
        world.exchange(Visit.class, offers, offer -> world.ownerOf(offer.vertex()))
                .forEach(offer -> least.merge(offer.vertex(), offer.depth(), Math::min));
        if (!least.equals(depths)) {
            throw new IllegalStateException("wrong answer: the depths on PE " + world.myPe());
        }
        long reached = world.reduce(ReduceOp.SUM, depths.size());
        if (world.myPe() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "bfs: %d vertices reached on %d PEs, correct, %.2f million edges/s%n",
                    reached,
                    world.nPes(),
                    rate);
        }
    }

    /** Picks a quarter of the adjacency matrix again and again, with chances of 57, 19, 19 and 5 in 100. */
    private static Edge kroneckerEdge(int scale, SplittableRandom random) {
        Edge edge = new Edge(0, 0);
        for (int bit = 0; bit < scale; bit++) {
            int pick = random.nextInt(100);
            int quarter = pick < 57 ? 0 : pick < 76 ? 1 : pick < 95 ? 2 : 3;
            edge = new Edge(2 * edge.from() + quarter / 2, 2 * edge.to() + quarter % 2);
        }
        return edge;
    }
}
