package org.jshmem.loops.code;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.jshmem.loops.graph.Arithmetic;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.mca.jvm.HiddenClasses;

/** What the writers of a generated {@link LoopStep} share: its class, and the code that reaches its frame. */
final class StepBytecode {
    // The parameters of LoopStep.run.
    static final int FRAME = 1;
    static final int ROWS = 2;
    static final int COLUMNS = 3;

    static final ClassDesc FRAME_CLASS = describe(LoopFrame.class);

    private final CodeBuilder code;

    StepBytecode(CodeBuilder code) {
        this.code = code;
    }

    /** A step of a hidden class, which is unloaded once the step is out of reach. */
    static LoopStep define(String name, Object classData, Consumer<CodeBuilder> run) {
        ClassDesc parent = describe(LoopStep.class);
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(LoopStep.class.getPackageName(), name),
                        type -> type.withFlags(ClassFile.ACC_FINAL)
                                .withSuperclass(parent)
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        0,
                                        init -> init.aload(0)
                                                .invokespecial(parent, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "run", MethodTypeDesc.of(CD_boolean, FRAME_CLASS, CD_int, CD_int), 0, run));
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        return (LoopStep) HiddenClasses.newInstance(lookup, HiddenClasses.define(lookup, bytes, classData));
    }

    static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    static ClassDesc element(ExprType type) {
        return describe(type.storedAs());
    }

    static TypeKind kind(ExprType type) {
        return TypeKind.from(type.storedAs());
    }

    /** Stores the top of the stack in a new variable. */
    int keep(TypeKind kind) {
        int variable = code.allocateLocal(kind);
        code.storeLocal(kind, variable);
        return variable;
    }

    void pushField(String name, ClassDesc type) {
        code.aload(FRAME).getfield(FRAME_CLASS, name, type);
    }

    void pushBuffers(ExprType type) {
        pushField(LoopFrame.buffersField(type), element(type).arrayType());
    }

    /** Pushes the array of a value's slot, and its index there. */
    void pushSlot(Expr value) {
        boolean isObject = value.type == ExprType.REFERENCE;
        pushField(isObject ? "objectSlots" : "numberSlots", (isObject ? CD_Object : CD_long).arrayType());
        code.loadConstant(value.id);
    }

    /** Pushes a value that is the same in all lanes. */
    void pushScalar(Expr value) {
        if (value.type == ExprType.REFERENCE) {
            pushSlot(value);
            code.aaload();
        } else if (value.isConstant()) {
            switch (value.type) {
                case DOUBLE -> code.loadConstant(Arithmetic.toDouble(value.type, value.bits()));
                case FLOAT -> code.loadConstant((float) Arithmetic.toDouble(value.type, value.bits()));
                case LONG -> code.loadConstant(value.bits());
                default -> code.loadConstant((int) value.bits());
            }
        } else {
            pushSlot(value);
            code.laload();
            switch (value.type) {
                case DOUBLE -> code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
                case FLOAT -> code.l2i().invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
                case LONG -> {}
                default -> code.l2i();
            }
        }
    }

    /** Stores the top of the stack in the slot that {@link #pushSlot} pushed below it. */
    void storeScalar(ExprType type) {
        switch (type) {
            case DOUBLE -> code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
            case FLOAT ->
                code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float))
                        .i2l();
            case LONG, REFERENCE -> {}
            default -> code.i2l();
        }
        code.arrayStore(type == ExprType.REFERENCE ? TypeKind.REFERENCE : TypeKind.LONG);
    }

    /** Writes a loop that counts a variable from the top of the stack up to another. */
    void count(int counter, int limit, int step, Runnable body) {
        Label end = code.newLabel();
        Label test = code.istore(counter).newBoundLabel();
        code.iload(counter).iload(limit).if_icmpge(end);
        body.run();
        code.iinc(counter, step).goto_(test).labelBinding(end);
    }
}
