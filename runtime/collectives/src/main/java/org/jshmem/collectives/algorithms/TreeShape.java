package org.jshmem.collectives.algorithms;

/** Trees over the nodes 0 to size - 1, with 0 as the root. What the degree means depends on the kind. */
enum TreeShape {
    /** So many chains hang from the root: 1 makes a pipeline, and size - 1 a star. */
    CHAINS,
    /** Each node has so many children. */
    KARY,
    /** The radix: a node's parent is the node without its lowest digit, so each subtree is a run of nodes. */
    KNOMIAL;

    int parent(int node, int degree) {
        return switch (this) {
            case CHAINS -> Math.max(0, node - degree);
            case KARY -> (node - 1) / degree;
            case KNOMIAL -> (int) (node - node % (lowestPlace(node, degree) * degree));
        };
    }

    int children(int node, int size, int degree) {
        long most = this == CHAINS && node > 0 ? 1 : this == KNOMIAL ? size : degree;
        long end = this == KNOMIAL ? subtreeEnd(node, size, degree) : size;
        int count = 0;
        while (count < most && place(node, count, degree) < end) {
            count++;
        }
        return count;
    }

    /** A node's children, in ascending order. In a k-nomial tree the later ones have the larger subtrees. */
    int child(int node, int index, int degree) {
        return (int) place(node, index, degree);
    }

    /** The first node after a subtree of a k-nomial tree. */
    static int subtreeEnd(int node, int size, int radix) {
        return node == 0 ? size : (int) Math.min(size, node + lowestPlace(node, radix));
    }

    private long place(int node, int index, int degree) {
        return switch (this) {
            case CHAINS -> node == 0 ? index + 1 : (long) node + degree;
            case KARY -> (long) node * degree + index + 1;
            case KNOMIAL -> node + (index % (degree - 1) + 1) * Math.powExact((long) degree, index / (degree - 1));
        };
    }

    private static long lowestPlace(int node, int radix) {
        long place = 1;
        while (node % (place * radix) == 0) {
            place *= radix;
        }
        return place;
    }
}
