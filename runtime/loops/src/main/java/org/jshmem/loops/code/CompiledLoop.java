package org.jshmem.loops.code;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jshmem.loops.LoopRun;
import org.jshmem.loops.code.PlannedStep.PlannedPerPoint;
import org.jshmem.loops.code.PlannedStep.PlannedRounds;
import org.jshmem.loops.code.PlannedStep.PlannedScalars;
import org.jshmem.loops.code.PlannedStep.PlannedStage;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.Operator;
import org.jspecify.annotations.Nullable;

/** One version of a loop's body, for the runs that keep its guards. Thread-safe. */
public final class CompiledLoop {
    final Schedule schedule;
    final int blockPoints;
    final boolean dependsOnRow;
    final boolean mayFailInRun;
    final boolean keepsExtremes;

    /** Where the buffer of the results starts, or -1. */
    final int resultOffset;

    private final ScalarEvaluator forGuards;
    private final Expr[] guards;
    private final ScalarEvaluator forRun;
    private final Map<LoopStep, List<Expr>> stages = new LinkedHashMap<>();
    private final ArrayDeque<BoundLoop> idle = new ArrayDeque<>();
    private final AtomicBoolean warmUpClaimed = new AtomicBoolean();
    private volatile LoopStep @Nullable [] steps;
    private volatile boolean fast;

    public CompiledLoop(Schedule schedule) {
        this.schedule = schedule;
        this.blockPoints = schedule.buffers.blockPoints();
        this.dependsOnRow = schedule.dependsOnRow();
        this.mayFailInRun = schedule.mayFailInRun();
        this.keepsExtremes = schedule.result != null && schedule.result.operator == Operator.EXTREMES;
        this.resultOffset = schedule.result == null || keepsExtremes ? -1 : schedule.buffers.offset(schedule.result);
        this.forGuards = new ScalarEvaluator(schedule.forGuards);
        this.guards = schedule.guards.toArray(new Expr[0]);
        this.forRun = new ScalarEvaluator(schedule.forRun);
    }

    public int operations() {
        return schedule.operations;
    }

    public boolean isWritten() {
        return steps != null;
    }

    /** Whether the JIT has compiled all its stages. */
    public boolean isFast() {
        return fast;
    }

    /** Generates its code, unless that is done. */
    public synchronized void write() {
        if (steps == null) {
            steps = write(schedule.steps);
        }
    }

    /** True for the first caller, who is then to call {@link #warmUp}. */
    public boolean claimWarmUp() {
        return warmUpClaimed.compareAndSet(false, true);
    }

    /** Has the JIT compile the written code, and returns whether that has made it fast. */
    public boolean warmUp() {
        LoopFrame frame = new LoopFrame(schedule);
        fast = stages.entrySet().stream().allMatch(stage -> StageWarmUp.run(stage.getKey(), stage.getValue(), frame));
        return fast;
    }

    /** Whether the guards hold. */
    public boolean describes(LoopRun run) {
        BoundLoop bound = borrow(run);
        try {
            return guardsHold(bound.frame);
        } finally {
            bound.release();
        }
    }

    /** Null if a guard does not hold, or if a check that is fixed in the run says that the body may throw. */
    public @Nullable BoundLoop bind(LoopRun run) {
        LoopStep[] written = steps;
        BoundLoop bound = borrow(run);
        if (written != null && guardsHold(bound.frame) && forRun.run(bound.frame, 1, 1) && bound.start(written)) {
            return bound;
        }
        bound.release();
        return null;
    }

    public String summary() {
        return operations() + " vector operations in " + stages.size() + (stages.size() == 1 ? " stage" : " stages");
    }

    /** The program, one expression on each line. */
    public String listing() {
        StringBuilder text = new StringBuilder();
        list(text, "  ", "guards", schedule.forGuards);
        list(text, "  ", "once in each run", schedule.forRun);
        list(text, "  ", schedule.steps);
        return text.toString();
    }

    void giveBack(BoundLoop bound) {
        synchronized (idle) {
            idle.push(bound);
        }
    }

    private BoundLoop borrow(LoopRun run) {
        BoundLoop bound;
        synchronized (idle) {
            bound = idle.poll();
        }
        bound = bound == null ? new BoundLoop(this) : bound;
        bound.frame.begin(run);
        return bound;
    }

    private boolean guardsHold(LoopFrame frame) {
        boolean hold = forGuards.run(frame, 1, 1);
        for (Expr guard : guards) {
            hold &= frame.numberSlots[guard.id] != 0;
        }
        return hold;
    }

    private LoopStep[] write(List<PlannedStep> planned) {
        return planned.stream().map(this::write).toArray(LoopStep[]::new);
    }

    private LoopStep write(PlannedStep planned) {
        BufferLayout buffers = schedule.buffers;
        if (planned instanceof PlannedScalars(List<Expr> values)) {
            return new ScalarEvaluator(values);
        }
        if (planned instanceof PlannedStage(List<Expr> members)) {
            LoopStep stage = StageWriter.write(members, buffers);
            stages.put(stage, members);
            return stage;
        }
        if (planned instanceof PlannedRounds rounds) {
            return BufferSteps.rounds(rounds.loop(), rounds.variables(), write(rounds.round()), buffers);
        }
        Expr value = ((PlannedPerPoint) planned).value();
        return value.operator == Operator.CALL
                ? CallWriter.write(value, buffers)
                : value.operator == Operator.FAIL_IF
                        ? BufferSteps.failIf(value, buffers)
                        : BufferSteps.elementsAtColumns(value, buffers);
    }

    private static void list(StringBuilder text, String indent, List<PlannedStep> steps) {
        for (PlannedStep step : steps) {
            switch (step) {
                case PlannedScalars(List<Expr> values) -> list(text, indent, "once in each block", values);
                case PlannedStage(List<Expr> members) -> list(text, indent, "vector stage", members);
                case PlannedPerPoint(Expr value) -> list(text, indent, "for each point", List.of(value));
                case PlannedRounds rounds -> {
                    text.append(indent + "while v" + rounds.loop().continues().id + ", at least once:\n");
                    list(text, indent + "  ", rounds.round());
                }
            }
        }
    }

    private static void list(StringBuilder text, String indent, String title, List<Expr> values) {
        text.append(indent + title + ":\n");
        values.stream()
                .flatMap(value ->
                        Stream.concat(value.inputs.stream().filter(Schedule::isLoadedByEachStage), Stream.of(value)))
                .filter(value -> !value.isConstant())
                .distinct()
                .forEach(value -> text.append(indent + "  " + value + "\n"));
    }
}
