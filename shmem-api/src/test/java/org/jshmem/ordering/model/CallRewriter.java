package org.jshmem.ordering.model;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Replaces chosen calls in a class file. A call's site is {@code Class.method:calledMethod}. */
public final class CallRewriter {
    /** Writes what stands in place of a call. */
    public interface CallReplacement {
        void write(CodeBuilder code, InvokeInstruction call, String site);
    }

    private static final ClassFile FILES = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
            ClassHierarchyResolver.ofResourceParsing(CallRewriter.class.getClassLoader())
                    .cached(ConcurrentHashMap::new)));

    private CallRewriter() {}

    /** Returns the same array if no call is chosen. */
    public static byte[] rewrite(
            byte[] file, BiPredicate<InvokeInstruction, String> chosen, CallReplacement replacement) {
        ClassModel type = FILES.parse(file);
        Predicate<MethodModel> hasCall = method -> method.code().stream()
                .flatMap(code -> code.elementList().stream())
                .anyMatch(element -> isChosen(element, type, method, chosen));
        if (type.methods().stream().noneMatch(hasCall)) {
            return file;
        }
        return FILES.transformClass(type, (members, member) -> {
            if (member instanceof MethodModel method && hasCall.test(method)) {
                members.transformMethod(method, MethodTransform.transformingCode((code, element) -> {
                    if (element instanceof InvokeInstruction call && isChosen(call, type, method, chosen)) {
                        replacement.write(code, call, site(type, method, call));
                    } else {
                        code.with(element);
                    }
                }));
            } else {
                members.with(member);
            }
        });
    }

    private static boolean isChosen(
            CodeElement element, ClassModel type, MethodModel method, BiPredicate<InvokeInstruction, String> chosen) {
        return element instanceof InvokeInstruction call && chosen.test(call, site(type, method, call));
    }

    private static String site(ClassModel type, MethodModel method, InvokeInstruction call) {
        return type.thisClass().asSymbol().displayName() + "." + method.methodName() + ":" + call.name();
    }
}
