package org.jshmem.loops;

/**
 * How long a body has taken on the bands of points that it has run. The mean suffers from the JIT's warm-up and from a
 * busy machine. The best band may have only cheap points. So neither is trusted alone.
 */
final class RunTimes {
    long points;

    private long nanos;
    private double bestNanosPerPoint = Double.POSITIVE_INFINITY;

    void add(long bandPoints, long bandNanos) {
        points += bandPoints;
        nanos += bandNanos;
        bestNanosPerPoint = Math.min(bestNanosPerPoint, (double) bandNanos / bandPoints);
    }

    /** Errs on the low side. */
    double likelyNanosPerPoint() {
        return points == 0 ? 0 : Math.max(bestNanosPerPoint, meanNanosPerPoint() / 5);
    }

    boolean isClearlySlowerThan(RunTimes other) {
        return other.points > 0
                && bestNanosPerPoint > 1.25 * other.bestNanosPerPoint
                && meanNanosPerPoint() > other.meanNanosPerPoint();
    }

    private double meanNanosPerPoint() {
        return (double) nanos / points;
    }
}
