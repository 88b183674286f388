package org.jshmem.data;

import org.jshmem.loops.LoopResult;

/** What a point loop makes of its body's results. */
enum PointReduction {
    NONE("forEach", LoopResult.NONE, 0),
    SUM("sum", LoopResult.EACH, 0),
    MIN("min", LoopResult.EXTREMES, Double.POSITIVE_INFINITY),
    MAX("max", LoopResult.EXTREMES, Double.NEGATIVE_INFINITY);

    final String method;
    final LoopResult needs;

    /** What a profile calls the run. */
    final String callName;

    /** The result over no points. */
    final double neutral;

    PointReduction(String method, LoopResult needs, double neutral) {
        this.needs = needs;
        this.method = method;
        this.callName = "PointLoop." + method;
        this.neutral = neutral;
    }
}
