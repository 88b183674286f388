package org.jshmem.data;

/** What a point loop makes of its body's results. */
enum PointReduction {
    NONE("forEach", 0),
    SUM("sum", 0),
    MIN("min", Double.POSITIVE_INFINITY),
    MAX("max", Double.NEGATIVE_INFINITY);

    final String method;

    /** What a profile calls the run. */
    final String callName;

    /** The result over no points. */
    final double neutral;

    PointReduction(String method, double neutral) {
        this.method = method;
        this.callName = "PointLoop." + method;
        this.neutral = neutral;
    }
}
