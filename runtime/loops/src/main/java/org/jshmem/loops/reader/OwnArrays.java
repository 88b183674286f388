package org.jshmem.loops.reader;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides whether a method that returns has stored only into arrays of its own making. It follows one bit for each word
 * of the operand stack, with the top in the lowest bit. Whatever it does not understand clears all bits.
 */
final class OwnArrays {
    private final MethodCode code;

    /** The variables that may hold anything else at some time. */
    private final BitSet foreign = new BitSet();

    private long stack;

    private OwnArrays(MethodCode code) {
        this.code = code;
        int words = Modifier.isStatic(code.method.getModifiers()) ? 0 : 1;
        for (Class<?> parameter : code.method.getParameterTypes()) {
            words += TypeKind.from(parameter).slotSize();
        }
        foreign.set(0, words);
    }

    static boolean takeAllStoresOf(MethodCode code) {
        OwnArrays arrays = new OwnArrays(code);
        for (int known = -1; known != arrays.foreign.cardinality(); ) {
            known = arrays.foreign.cardinality();
            if (!arrays.scan()) {
                return false;
            }
        }
        return true;
    }

    private boolean scan() {
        Map<Integer, Long> arriving = new HashMap<>();
        for (int at = 0; at < code.instructions.size(); at++) {
            // Only an exception leads to an instruction that nothing has arrived at.
            stack = code.loopEnd(at) >= 0 ? 0 : arriving.getOrDefault(at, 0L);
            boolean mayReturn = code.catches || !code.onlyThrowsFrom(at);
            if (mayReturn && !follow(code.instructions.get(at))) {
                return false;
            }
            for (int next : code.successors(at)) {
                arriving.merge(next, stack, (a, b) -> a & b);
            }
        }
        return true;
    }

    private boolean follow(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        switch (instruction) {
            case ArrayStoreInstruction store -> {
                replace(1 + store.typeKind().slotSize(), 0);
                boolean own = (stack & 1) != 0;
                replace(1, 0);
                return own;
            }
            case NewPrimitiveArrayInstruction _ -> stack |= 1;
            case LoadInstruction load -> {
                replace(0, load.typeKind().slotSize());
                stack |= load.typeKind() == TypeKind.REFERENCE && !foreign.get(load.slot()) ? 1 : 0;
            }
            case StoreInstruction store -> {
                if (store.typeKind() == TypeKind.REFERENCE && (stack & 1) == 0) {
                    foreign.set(store.slot());
                }
                replace(store.typeKind().slotSize(), 0);
            }
            case ArrayLoadInstruction load -> replace(2, load.typeKind().slotSize());
            case ConstantInstruction constant -> replace(0, constant.typeKind().slotSize());
            case ConvertInstruction to ->
                replace(to.fromType().slotSize(), to.toType().slotSize());
            case OperatorInstruction operator -> followOperator(operator);
            case InvokeInstruction call ->
                replace(
                        call.typeSymbol().parameterList().stream()
                                        .mapToInt(type -> TypeKind.from(type).slotSize())
                                        .sum()
                                + (opcode == Opcode.INVOKESTATIC ? 0 : 1),
                        TypeKind.from(call.typeSymbol().returnType()).slotSize());
            case FieldInstruction field
            when opcode == Opcode.GETSTATIC || opcode == Opcode.GETFIELD ->
                replace(
                        opcode == Opcode.GETFIELD ? 1 : 0,
                        TypeKind.from(field.typeSymbol()).slotSize());
            case BranchInstruction _ ->
                replace(opcode.name().startsWith("IF_") ? 2 : opcode.name().startsWith("IF") ? 1 : 0, 0);
            case IncrementInstruction _ -> {}
            default ->
                stack = opcode == Opcode.DUP
                        ? stack << 1 | (stack & 1)
                        : opcode == Opcode.DUP2 ? stack << 2 | (stack & 3) : 0;
        }
        return true;
    }

    private void followOperator(OperatorInstruction operator) {
        int size = operator.typeKind().slotSize();
        switch (operator.opcode()) {
            case ARRAYLENGTH, INEG, LNEG, FNEG, DNEG -> replace(size, size);
            case LSHL, LSHR, LUSHR -> replace(3, 2);
            case LCMP, DCMPL, DCMPG -> replace(4, 1);
            default -> replace(2 * size, size);
        }
    }

    /** Pops some words, and pushes others that are no own array. */
    private void replace(int popped, int pushed) {
        stack = popped >= Long.SIZE ? 0 : stack >>> popped << pushed;
    }
}
