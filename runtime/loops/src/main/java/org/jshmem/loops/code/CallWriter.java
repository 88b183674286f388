package org.jshmem.loops.code;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.DynamicConstantDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import org.jshmem.loops.graph.Expr;

/** Writes a plain loop that makes one call for each point that reaches it. The JIT inlines the method there. */
final class CallWriter {
    private final CodeBuilder code;
    private final StepBytecode bytecode;
    private final BufferLayout buffers;
    private final int point;

    private CallWriter(CodeBuilder code, BufferLayout buffers) {
        this.code = code;
        this.bytecode = new StepBytecode(code);
        this.buffers = buffers;
        this.point = code.allocateLocal(TypeKind.INT);
    }

    /** A call that is the same in all lanes is run on a block of one point. */
    static LoopStep write(Expr call, BufferLayout buffers) {
        MethodType type = MethodType.methodType(
                call.type.storedAs(),
                call.inputs.stream()
                        .skip(1)
                        .<Class<?>>map(input -> input.type.storedAs())
                        .toList());
        MethodHandle handle = MethodHandles.explicitCastArguments(handle(call.detail(Member.class)), type);
        return StepBytecode.define("CallForEachPoint", handle, code -> new CallWriter(code, buffers).write(call, type));
    }

    private static MethodHandle handle(Member member) {
        try {
            return member instanceof Field field
                    ? MethodHandles.publicLookup().unreflectGetter(field)
                    : MethodHandles.publicLookup().unreflect((Method) member);
        } catch (IllegalAccessException e) {
            throw new LinkageError("the reader did not open " + member, e);
        }
    }

    private void write(Expr call, MethodType type) {
        code.iload(StepBytecode.ROWS).iload(StepBytecode.COLUMNS).imul();
        int points = bytecode.keep(TypeKind.INT);
        Label start = code.newBoundLabel();
        code.iconst_0();
        bytecode.count(point, points, 1, () -> {
            Label next = code.newLabel();
            push(call.input(0));
            code.ifeq(next);
            pushPlace(call);
            code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA, DEFAULT_NAME, CD_MethodHandle));
            call.inputs.stream().skip(1).forEach(this::push);
            code.invokevirtual(
                    CD_MethodHandle, "invokeExact", type.describeConstable().orElseThrow());
            if (call.varies()) {
                code.arrayStore(StepBytecode.kind(call.type));
            } else {
                bytecode.storeScalar(call.type);
            }
            code.labelBinding(next);
        });
        code.iconst_1().ireturn();

        // The plain body makes the call again, and throws with its own stack trace.
        Label thrown = code.newBoundLabel();
        code.pop().iconst_0().ireturn().exceptionCatch(start, thrown, thrown, CD_Throwable);
    }

    private void push(Expr value) {
        if (value.varies()) {
            pushPlace(value);
            code.arrayLoad(StepBytecode.kind(value.type));
        } else {
            bytecode.pushScalar(value);
        }
    }

    private void pushPlace(Expr value) {
        if (value.varies()) {
            bytecode.pushBuffers(value.type);
            code.iload(point).loadConstant(buffers.offset(value)).iadd();
        } else {
            bytecode.pushSlot(value);
        }
    }
}
