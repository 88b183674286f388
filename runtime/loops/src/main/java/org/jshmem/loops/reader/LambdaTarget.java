package org.jshmem.loops.reader;

import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * What a serializable lambda or method reference calls. Its own class is hidden, and has no bytecode to read.
 *
 * @param captured the lambda's fields, whose values come before the caller's arguments
 * @param dispatched whether the method depends on the class of the first argument
 */
record LambdaTarget(Executable method, List<Field> captured, boolean dispatched) {
    static LambdaTarget of(Object lambda) {
        Class<?> type = lambda.getClass();
        SerializedLambda form;
        try {
            form = (SerializedLambda) ProgramClasses.accessible(type.getDeclaredMethod("writeReplace"))
                    .invoke(lambda);
        } catch (ReflectiveOperationException e) {
            throw new NotCompilableException(
                    "calls a lambda whose code cannot be found",
                    "Let the lambda's interface extend Serializable, or call a static method instead");
        }
        if (form.getImplMethodKind() == MethodHandleInfo.REF_newInvokeSpecial) {
            throw new NotCompilableException("calls a reference to a constructor", "Write it as a lambda");
        }
        List<Field> captured = new ArrayList<>();
        for (int n = 1; n <= form.getCapturedArgCount(); n++) {
            captured.add(ProgramClasses.field(type, "arg$" + n));
        }
        Class<?> owner = ProgramClasses.load(ClassDesc.ofInternalName(form.getImplClass()), type);
        return new LambdaTarget(
                ProgramClasses.method(owner, form.getImplMethodName(), form.getImplMethodSignature()),
                captured,
                form.getImplMethodKind() != MethodHandleInfo.REF_invokeSpecial);
    }
}
