package org.jshmem.loops.reader;

import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.Executable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.reader.ReadingPlan.LoopPlan;
import org.jspecify.annotations.Nullable;

/**
 * Reads one call of a method, and turns its branches into choices between values.
 *
 * <p>At a branch the points part ways, and each side waits at its next instruction. The side that is furthest behind
 * goes on first, so sides meet wherever their ways join, and there their variables are merged. A jump back waits until
 * all else in its loop has had its turn, and so a loop is unrolled, round by round.
 */
final class MethodReader {
    /** A loop of more rounds is rolled. */
    private static final int MAX_ROUNDS = 32;

    /** Beyond this many rounds, a loop is rolled if it is large, or if some points leave it early. */
    private static final int FEW_ROUNDS = 4;

    private static final int LARGE_LOOP = 12_000;

    /** A loop that is being unrolled. */
    private record Unrolling(PathCondition entry, int instructionsBefore, int rounds) {}

    private final Reading reading;
    private final ExprGraph graph;
    private final MethodCode code;
    private final InstructionReader instructions;
    private final WaitingPoints waiting;
    private final Map<Integer, Unrolling> unrolling = new HashMap<>();

    MethodReader(Reading reading, MethodCode code) {
        this.reading = reading;
        this.graph = reading.graph;
        this.code = code;
        this.waiting = new WaitingPoints(graph);
        this.instructions = new InstructionReader(reading, code);
    }

    /** The method's result, or null if it only throws. */
    @Nullable
    Expr read(PathCondition path, List<Expr> arguments) {
        MethodState entry = new MethodState(List.of(), path.and(graph.always));
        for (Expr argument : arguments) {
            entry.push(argument);
            if (argument.type.isWide()) {
                entry.slots.add(null);
            }
        }
        while (entry.slots.size() < code.locals) {
            entry.slots.add(null);
        }
        jump(entry, -1, 0);
        readUpTo(CodePosition.RETURN);
        return waiting.first() == null
                ? null
                : waiting.take(CodePosition.RETURN).pop();
    }

    /** Reads one round of the loop that starts there, and returns where its points then wait. */
    NavigableMap<CodePosition, MethodState> readRound(MethodState state, int first) {
        readOne(state, first);
        readUpTo(CodePosition.backTo(code, first));
        return waiting.mergedByPosition();
    }

    private void readUpTo(CodePosition end) {
        for (CodePosition next = waiting.first(); next != null && next.compareTo(end) < 0; next = waiting.first()) {
            MethodState state = waiting.take(next);
            int at = next.instruction();
            if (code.loopEnd(at) >= 0 && rolls(state, next)) {
                new RolledLoopReader(reading, code, at).read(state).forEach(waiting::add);
            } else {
                readOne(state, at);
            }
        }
    }

    /** Decides at the start of each round whether to go on unrolling. */
    private boolean rolls(MethodState state, CodePosition start) {
        LoopPlan plan = reading.plan.loop(code, start.instruction());
        Unrolling last = start.isBackJump() ? unrolling.get(start.instruction()) : null;
        if (plan.rolled || last == null) {
            unrolling.put(start.instruction(), new Unrolling(state.path, reading.instructionsRead, 1));
            return plan.rolled;
        }
        boolean isCostly = state.path.given(last.entry).varies()
                || reading.instructionsRead - last.instructionsBefore > LARGE_LOOP;
        if (plan.whyNotRolled == null && last.rounds > (isCostly ? FEW_ROUNDS : MAX_ROUNDS)) {
            plan.rolled = true;
            throw new ReadingPlan.ReadAgain();
        }
        if (plan.whyNotRolled != null && last.rounds > 4 * MAX_ROUNDS) {
            throw plan.whyNotRolled;
        }
        unrolling.put(start.instruction(), new Unrolling(last.entry, last.instructionsBefore, last.rounds + 1));
        return false;
    }

    private void readOne(MethodState state, int at) {
        Instruction instruction = code.instructions.get(at);
        try {
            reading.countInstruction();
            switch (instruction.opcode()) {
                case GOTO, GOTO_W -> jump(state, at, code.target(((BranchInstruction) instruction).target()));
                case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> compareAndBranch(state, at);
                default -> readOther(state, at, instruction);
            }
        } catch (NotCompilableException e) {
            throw e.at(code.sourceLine(at));
        }
    }

    private void readOther(MethodState state, int at, Instruction instruction) {
        if (instruction instanceof BranchInstruction branch) {
            branch(state, at, branch);
        } else if (instruction instanceof TableSwitchInstruction table) {
            choose(state, at, table.cases(), table.defaultTarget());
        } else if (instruction instanceof LookupSwitchInstruction lookup) {
            choose(state, at, lookup.cases(), lookup.defaultTarget());
        } else if (instruction instanceof ReturnInstruction end) {
            Expr result = end.typeKind() == TypeKind.VOID ? graph.integer(0) : state.pop();
            waiting.add(CodePosition.RETURN, new MethodState(List.of(result), state.path));
        } else if (instruction instanceof InvokeInstruction invoke) {
            invoke(state, at, invoke);
        } else {
            instructions.read(state, at);
            jump(state, at, at + 1);
        }
    }

    private void invoke(MethodState state, int at, InvokeInstruction invoke) {
        int receivers = invoke.opcode() == Opcode.INVOKESTATIC ? 0 : 1;
        List<Expr> arguments = state.pop(receivers + invoke.typeSymbol().parameterCount());
        Executable method = code.declaredMethod(invoke);
        Expr result;
        if (invoke.owner().asSymbol().isArray() && method.getName().equals("clone")) {
            Class<?> type = ProgramClasses.load(invoke.owner().asSymbol(), code.owner());
            result = reading.objects.copyOfArray(state.path, arguments.getFirst(), type, List.of(code, at));
        } else if (invoke.opcode() == Opcode.INVOKESPECIAL) {
            result = reading.calls.callWithoutDispatch(state.path, method, arguments);
        } else {
            result = reading.calls.dispatch(state.path, method, arguments);
        }
        if (result != null) {
            if (!invoke.typeSymbol().returnType().equals(ConstantDescs.CD_void)) {
                state.push(result);
            }
            jump(state, at, at + 1);
        }
    }

    private void branch(MethodState state, int at, BranchInstruction branch) {
        String name = branch.opcode().name();
        boolean onObjects = name.contains("NULL") || name.contains("ACMP");
        Expr b = name.contains("CMP") ? state.pop() : onObjects ? graph.nullReference : graph.integer(0);
        Expr a = state.pop();
        if (onObjects) {
            // An object that is there in one run is mostly there in all, so only one side need be compiled.
            Expr same = reading.objects.isSame(a, b);
            same = same.isFixedInRun() ? reading.fix(same) : same;
            fork(state, at, name.contains("NON") || name.endsWith("NE") ? graph.not(same) : same, branch);
        } else {
            fork(state, at, comparison(name, a, b, false), branch);
        }
    }

    /** A comparison of longs, floats or doubles always has its branch right after it. */
    private void compareAndBranch(MethodState state, int at) {
        if (!(code.instructions.get(at + 1) instanceof BranchInstruction branch)) {
            throw new NotCompilableException("has bytecode that javac does not make", "Write it in Java");
        }
        Expr b = state.pop();
        boolean nanIsGreater = code.instructions.get(at).opcode().name().endsWith("G");
        fork(state, at + 1, comparison(branch.opcode().name(), state.pop(), b, nanIsGreater), branch);
    }

    private Expr comparison(String branch, Expr a, Expr b, boolean nanIsGreater) {
        if (branch.endsWith("EQ") || branch.endsWith("NE")) {
            Expr equal = graph.compare(Operator.EQ, a, b);
            return branch.endsWith("EQ") ? equal : graph.not(equal);
        }
        boolean strictly = branch.endsWith("LT") || branch.endsWith("GE");
        Expr less = nanIsGreater || !a.type.isFloatingPoint()
                ? graph.compare(strictly ? Operator.LT : Operator.LE, a, b)
                : graph.not(graph.compare(strictly ? Operator.LE : Operator.LT, b, a));
        return branch.endsWith("LT") || branch.endsWith("LE") ? less : graph.not(less);
    }

    private void fork(MethodState state, int at, Expr condition, BranchInstruction branch) {
        int target = code.target(branch.target());
        Expr taken = atLoopTest(at, target, condition);
        if (code.onlyThrowsFrom(target) || code.onlyThrowsFrom(at + 1)) {
            // The plain body takes over where a point throws, so the other side can go on as if all points took it.
            boolean throwsIfTaken = code.onlyThrowsFrom(target);
            reading.failIf(state.path, throwsIfTaken ? taken : graph.not(taken));
            jump(state, at, throwsIfTaken ? at + 1 : target);
        } else if (taken.isConstant()) {
            jump(state, at, taken.is(1) ? target : at + 1);
        } else {
            jump(new MethodState(state.slots, state.path.and(taken)), at, target);
            state.path = state.path.and(graph.not(taken));
            jump(state, at, at + 1);
        }
    }

    /** A loop whose bound is fixed in the run can be unrolled for the bound that it has now. Otherwise it is rolled. */
    private Expr atLoopTest(int at, int target, Expr condition) {
        int first = code.loopAround(at);
        boolean isTest = first >= 0 && (target < first || target > code.loopEnd(first) || at == code.loopEnd(first));
        if (!isTest || condition.isConstant() || !condition.isFixedInRun() || reading.plan.loop(code, first).rolled) {
            return condition;
        }
        LoopPlan plan = reading.plan.loop(code, first);
        if (plan.whyNotRolled != null || reading.mayFixBound(condition)) {
            return reading.fix(condition);
        }
        plan.rolled = true;
        throw new ReadingPlan.ReadAgain();
    }

    private void choose(MethodState state, int at, List<SwitchCase> cases, Label otherwise) {
        Expr value = state.pop();
        PathCondition rest = state.path;
        for (SwitchCase one : cases) {
            Expr matches = graph.compare(Operator.EQ, value, graph.integer(one.caseValue()));
            if (!matches.is(0)) {
                jump(new MethodState(state.slots, rest.and(matches)), at, code.target(one.target()));
                rest = rest.and(graph.not(matches));
            }
            if (matches.is(1)) {
                return;
            }
        }
        jump(new MethodState(state.slots, rest), at, code.target(otherwise));
    }

    private void jump(MethodState state, int from, int to) {
        if (code.onlyThrowsFrom(to)) {
            reading.failIf(state.path, graph.always);
        } else {
            waiting.add(to <= from ? CodePosition.backTo(code, to) : CodePosition.of(to), state);
        }
    }
}
