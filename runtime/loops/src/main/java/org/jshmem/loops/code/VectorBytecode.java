package org.jshmem.loops.code;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.jshmem.loops.code.StepBytecode.element;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Locale;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;

/**
 * Writes calls of the Vector API. All vectors of a stage have the same number of lanes, so those of floats and ints
 * are half as wide as those of doubles and longs. Each method takes its operands from the stack, unless it says not.
 */
final class VectorBytecode {
    private static final ClassDesc VECTOR = api("Vector");
    private static final ClassDesc MASK = api("VectorMask");
    private static final ClassDesc SPECIES = api("VectorSpecies");

    final int lanes;
    private final CodeBuilder code;

    VectorBytecode(CodeBuilder code, int lanes) {
        this.code = code;
        this.lanes = lanes;
    }

    /** The first operand of {@link #load} and {@link #broadcast}. */
    void pushSpecies(ExprType type) {
        code.getstatic(vector(type), "SPECIES_" + lanes * (type.isWide() ? 64 : 32), SPECIES);
    }

    void load(ExprType type) {
        MethodTypeDesc fromArray =
                MethodTypeDesc.of(vector(type), SPECIES, element(type).arrayType(), CD_int);
        code.invokestatic(vector(type), "fromArray", fromArray);
    }

    void store(ExprType type) {
        call(type, "intoArray", CD_void, element(type).arrayType(), CD_int);
    }

    void broadcast(ExprType type) {
        code.invokestatic(vector(type), "broadcast", MethodTypeDesc.of(vector(type), SPECIES, element(type)));
    }

    /** Applies arithmetic or a comparison to the vector on the stack, and to those that the last argument pushes. */
    void apply(Operator operator, ExprType type, Runnable pushOthers) {
        String kind =
                switch (operator) {
                    case ADD, MUL, MIN, MAX, AND, OR, XOR -> "Associative";
                    case NEG, ABS, SQRT -> "Unary";
                    case FMA -> "Ternary";
                    case LT, LE, EQ -> "Comparison";
                    case IS_NEGATIVE -> "Test";
                    default -> "Binary";
                };
        ClassDesc token = pushToken(operator.name(), kind);
        pushOthers.run();
        switch (kind) {
            case "Unary" -> call(type, "lanewise", vector(type), token);
            case "Ternary" -> call(type, "lanewise", vector(type), token, VECTOR, VECTOR);
            case "Comparison" -> call(type, "compare", MASK, token, VECTOR);
            case "Test" -> call(type, "test", MASK, token);
            default -> call(type, "lanewise", vector(type), api("VectorOperators$Binary"), VECTOR);
        }
    }

    /** The greater of two floating-point vectors, when their lanes are read as integers. */
    void maxOfBits(ExprType type, Runnable pushOther) {
        ExprType bits = type.isWide() ? ExprType.LONG : ExprType.INT;
        viewAsBits(type);
        apply(Operator.MAX, bits, () -> {
            pushOther.run();
            viewAsBits(type);
        });
        call(bits, "viewAsFloatingLanes", vector(type));
    }

    void viewAsBits(ExprType type) {
        call(type, "viewAsIntegralLanes", vector(type.isWide() ? ExprType.LONG : ExprType.INT));
    }

    void shiftLongs(Operator shift, long distance) {
        ClassDesc token = pushToken(shift.name(), "Binary");
        code.loadConstant(distance);
        call(ExprType.LONG, "lanewise", vector(ExprType.LONG), token, CD_long);
    }

    /** Pushes the ints 0, 1, 2 and so on. */
    void pushLaneNumbers() {
        pushSpecies(ExprType.INT);
        code.getstatic(StepBytecode.FRAME_CLASS, "LANE_NUMBERS", CD_int.arrayType())
                .iconst_0();
        load(ExprType.INT);
    }

    void convert(ExprType from, ExprType to) {
        ClassDesc token = pushToken(from.name().charAt(0) + "2" + to.name().charAt(0), "Conversion");
        pushSpecies(to);
        code.iconst_0();
        call(from, "convertShape", VECTOR, token, SPECIES, CD_int);
        code.checkcast(vector(to));
    }

    /** The operands are the value where the mask is clear, the value where it is set, and the mask. */
    void blend(ExprType type) {
        call(type, "blend", vector(type), VECTOR, MASK);
    }

    /** AND, OR or NOT. */
    void combineMasks(Operator operator) {
        MethodTypeDesc type = operator == Operator.NOT ? MethodTypeDesc.of(MASK) : MethodTypeDesc.of(MASK, MASK);
        code.invokevirtual(MASK, operator.name().toLowerCase(Locale.ROOT), type);
    }

    /** Makes a mask fit vectors of another type than those that it came from. */
    void castMask(ExprType from, ExprType to) {
        if (from != to) {
            pushSpecies(to);
            code.invokevirtual(MASK, "cast", MethodTypeDesc.of(MASK, SPECIES));
        }
    }

    /** Pushes a vector that a loop carries. The JIT knows no exact class for that, and would box it. */
    void pushCarried(ExprType type, int variable) {
        pushSpecies(type);
        code.invokeinterface(SPECIES, "vectorType", MethodTypeDesc.of(CD_Class))
                .aload(variable)
                .invokevirtual(CD_Class, "cast", MethodTypeDesc.of(CD_Object, CD_Object))
                .checkcast(vector(type));
    }

    private ClassDesc pushToken(String name, String kind) {
        ClassDesc type = api("VectorOperators$" + kind);
        code.getstatic(api("VectorOperators"), name, type);
        return type;
    }

    private void call(ExprType type, String method, ClassDesc result, ClassDesc... parameters) {
        code.invokevirtual(vector(type), method, MethodTypeDesc.of(result, parameters));
    }

    private static ClassDesc vector(ExprType type) {
        String name = type.storedAs().getName();
        return api(Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Vector");
    }

    private static ClassDesc api(String name) {
        return ClassDesc.of("jdk.incubator.vector", name);
    }
}
