package org.jshmem.loops.reader;

import java.lang.classfile.Attributes;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A method's instructions, numbered from 0, with its loops and its source lines. */
final class MethodCode {
    final Executable method;
    final List<Instruction> instructions = new ArrayList<>();
    final int locals;

    final boolean catches;

    private final String file;
    private final List<Integer> lines = new ArrayList<>();
    private final Map<Label, Integer> targets = new HashMap<>();

    private final Map<Integer, Executable> callees = new HashMap<>();

    /** Each loop's last instruction, by its first. */
    private final NavigableMap<Integer, Integer> loopEnds = new TreeMap<>();

    private final BitSet leadsToReturn = new BitSet();

    MethodCode(Executable method, MethodModel model) {
        this.method = method;
        CodeAttribute code = model.findAttribute(Attributes.code()).orElseThrow();
        this.locals = code.maxLocals();
        this.catches = !code.exceptionHandlers().isEmpty();
        this.file = model.parent()
                .orElseThrow()
                .findAttribute(Attributes.sourceFile())
                .map(source -> source.sourceFile().stringValue())
                .orElse(method.getDeclaringClass().getName());
        int line = 0;
        for (CodeElement element : code) {
            if (element instanceof LineNumber number) {
                line = number.line();
            } else if (element instanceof LabelTarget target) {
                targets.put(target.label(), instructions.size());
            } else if (element instanceof Instruction instruction) {
                instructions.add(instruction);
                lines.add(line);
            }
        }
        findLoopsAndReturns();
    }

    Class<?> owner() {
        return method.getDeclaringClass();
    }

    /** Such as {@code Heat.java:12}. */
    String sourceLine(int at) {
        int line = lines.get(Math.min(at, lines.size() - 1));
        return line == 0 ? file : file + ":" + line;
    }

    /** The method that a call names. A body names the same few again and again, and finding one is slow. */
    Executable declaredMethod(InvokeInstruction invoke) {
        return callees.computeIfAbsent(
                invoke.method().index(),
                _ -> ProgramClasses.method(
                        ProgramClasses.load(invoke.owner().asSymbol(), owner()),
                        invoke.name().stringValue(),
                        invoke.type().stringValue()));
    }

    int target(Label label) {
        return Objects.requireNonNull(targets.get(label));
    }

    /** Whether the method can only throw from here on. */
    boolean onlyThrowsFrom(int at) {
        return !leadsToReturn.get(at);
    }

    /** The last instruction of the loop that starts here, or -1 if none does. */
    int loopEnd(int first) {
        return loopEnds.getOrDefault(first, -1);
    }

    /** The first instruction of the innermost loop around this one, or -1. */
    int loopAround(int at) {
        for (Map.Entry<Integer, Integer> loop :
                loopEnds.headMap(at, true).descendingMap().entrySet()) {
            if (at <= loop.getValue()) {
                return loop.getKey();
            }
        }
        return -1;
    }

    private void findLoopsAndReturns() {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (int at = instructions.size() - 1; at >= 0; at--) {
                boolean returns = instructions.get(at) instanceof ReturnInstruction;
                for (int next : successors(at)) {
                    returns |= leadsToReturn.get(next);
                    if (next <= at && at > loopEnd(next)) {
                        loopEnds.put(next, at);
                    }
                }
                if (returns && !leadsToReturn.get(at)) {
                    leadsToReturn.set(at);
                    grew = true;
                }
            }
        }
        // An inner loop's test may jump straight to the start of the outer one, which then seems to end there.
        for (Map.Entry<Integer, Integer> loop : loopEnds.descendingMap().entrySet()) {
            int end = loop.getValue();
            for (int innerEnd : loopEnds.subMap(loop.getKey(), true, end, true).values()) {
                end = Math.max(end, innerEnd);
            }
            loop.setValue(end);
        }
    }

    List<Integer> successors(int at) {
        Instruction instruction = instructions.get(at);
        if (instruction instanceof BranchInstruction branch) {
            boolean jumps = branch.opcode() == Opcode.GOTO || branch.opcode() == Opcode.GOTO_W;
            return jumps ? List.of(target(branch.target())) : List.of(target(branch.target()), at + 1);
        }
        if (instruction instanceof TableSwitchInstruction table) {
            return successors(table.cases(), table.defaultTarget());
        }
        if (instruction instanceof LookupSwitchInstruction lookup) {
            return successors(lookup.cases(), lookup.defaultTarget());
        }
        boolean ends = instruction instanceof ReturnInstruction || instruction instanceof ThrowInstruction;
        return ends ? List.of() : List.of(at + 1);
    }

    private List<Integer> successors(List<SwitchCase> cases, Label otherwise) {
        List<Integer> all = new ArrayList<>(List.of(target(otherwise)));
        cases.forEach(one -> all.add(target(one.target())));
        return all;
    }
}
