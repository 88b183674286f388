package org.jshmem.loops.code;

import java.util.List;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.RolledLoop;

/** A step of a {@link Schedule}, before its code is made. */
sealed interface PlannedStep {
    /** Single values, one after another. */
    record PlannedScalars(List<Expr> values) implements PlannedStep {}

    /** One vector loop. It loads what it needs of grids and buffers, so those loads are not among its members. */
    record PlannedStage(List<Expr> members) implements PlannedStep {}

    /** A call, a check or a read of an array, for each point. */
    record PlannedPerPoint(Expr value) implements PlannedStep {}

    record PlannedRounds(RolledLoop loop, List<RolledLoop.Carried> variables, List<PlannedStep> round)
            implements PlannedStep {}
}
