package org.jshmem.loops.code;

import java.lang.reflect.Array;
import java.util.List;
import org.jshmem.loops.GridAccess;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.Operator;
import org.jshmem.mca.jvm.VectorWarmUp;

/** Has the JIT compile a vector stage, by calls on two short rows of zeros. */
final class StageWarmUp extends VectorWarmUp {
    private static final int ROWS = 2;

    private final LoopStep stage;
    private final LoopFrame frame;
    private final int columns;

    private StageWarmUp(LoopStep stage, List<Expr> members, LoopFrame frame) {
        this.stage = stage;
        this.frame = frame;
        this.columns = VECTORS / ROWS * StageWriter.lanes(members);
    }

    /** Returns whether the stage has become fast. The frame must be one that no run uses. */
    static boolean run(LoopStep stage, List<Expr> members, LoopFrame frame) {
        StageWarmUp warmUp = new StageWarmUp(stage, members, frame);
        frame.column = GridAccess.SLACK;
        for (Expr member : members) {
            warmUp.giveZeros(member);
            member.inputs.forEach(warmUp::giveZeros);
        }
        return warmUp.run(Schedule.operationsIn(members));
    }

    @Override
    protected void callEmpty() {
        stage.run(frame, 0, 0);
    }

    @Override
    protected void callShort() {
        stage.run(frame, ROWS, columns);
    }

    private void giveZeros(Expr access) {
        if (access.operator == Operator.LOAD || access.operator == Operator.STORE) {
            frame.objectSlots[access.input(0).id] =
                    Array.newInstance(access.type.storedAs(), columns + 2 * GridAccess.SLACK);
        }
    }
}
