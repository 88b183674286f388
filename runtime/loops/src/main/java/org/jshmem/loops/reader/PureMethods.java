package org.jshmem.loops.reader;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Decides whether a method writes nothing that outlives it, so that it may be called in any order, or twice. */
public final class PureMethods {
    private static final Set<Class<?>> NUMBER_CLASSES =
            Set.of(Math.class, StrictMath.class, Double.class, Float.class, Long.class, Integer.class, Boolean.class);

    private final ProgramClasses classes;
    private final Set<Executable> seen = new HashSet<>();

    /** A method that takes only numbers can write to no older object than itself unless it first finds one. */
    private boolean findsObjects;

    private boolean writesObjects;

    // What a method does on its way to a throw counts too, if the throw may not leave the function. Finding that out
    // loads classes, so it waits until then.
    private boolean catches;
    private final List<BooleanSupplier> beforeThrows = new ArrayList<>();

    PureMethods(ProgramClasses classes) {
        this.classes = classes;
    }

    static boolean mayBeOverridden(Executable method) {
        return method instanceof Method
                && (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE | Modifier.FINAL)) == 0
                && !Modifier.isFinal(method.getDeclaringClass().getModifiers());
    }

    static boolean isPureInJdk(Method method) {
        if (method.getDeclaringClass() == Enum.class) {
            return method.getName().equals("ordinal");
        }
        if (method.getDeclaringClass() == String.class) {
            return method.getName().matches("equals|equalsIgnoreCase|hashCode|length|charAt");
        }
        return NUMBER_CLASSES.contains(method.getDeclaringClass())
                && takesAndGivesNumbers(method)
                && !method.getName().equals("random");
    }

    public static boolean neverThrows(Member member) {
        return member instanceof Method method
                && NUMBER_CLASSES.contains(method.getDeclaringClass())
                && method.getParameterCount() > 0
                && method.getParameterTypes()[0] == double.class
                && !method.getName().equals("clamp");
    }

    public static boolean mayNeverReturn(Member member) {
        Class<?> owner = member.getDeclaringClass();
        return member instanceof Method && owner != ScalarRoutines.class && !ProgramClasses.isOfJdk(owner);
    }

    boolean isFunctionOfNumbers(Executable method) {
        if (!(method instanceof Method function) || !takesAndGivesNumbers(function)) {
            return false;
        }
        findsObjects = !Modifier.isStatic(method.getModifiers());
        try {
            return hasOnlyKnownEffects(method)
                    && !(findsObjects && writesObjects)
                    && !(catches && beforeThrows.stream().anyMatch(BooleanSupplier::getAsBoolean));
        } catch (NotCompilableException _) {
            return false;
        }
    }

    private static boolean takesAndGivesNumbers(Method method) {
        return method.getReturnType().isPrimitive()
                && Arrays.stream(method.getParameterTypes()).allMatch(Class::isPrimitive);
    }

    private boolean hasOnlyKnownEffects(Executable method) {
        Class<?> owner = method.getDeclaringClass();
        if (owner == BigDecimal.class || owner == BigInteger.class) {
            return true;
        }
        if (ProgramClasses.isOfJdk(owner)) {
            return method instanceof Method m ? isPureInJdk(m) : owner == Object.class || owner == Record.class;
        }
        if (!seen.add(method)) {
            return true;
        }
        MethodCode code = classes.code(method);
        writesObjects |= !OwnArrays.takeAllStoresOf(code);
        catches |= code.catches;
        for (int at = 0; at < code.instructions.size(); at++) {
            Instruction instruction = code.instructions.get(at);
            if (code.onlyThrowsFrom(at)) {
                // The plain body takes over, and may repeat the call.
                findsObjects |= code.catches && instruction.opcode() == Opcode.GETSTATIC;
                beforeThrows.add(() -> mayWrite(code, instruction));
            } else if (!hasOnlyKnownEffects(code, instruction)) {
                return false;
            }
        }
        return true;
    }

    /** Of all calls, only those that make an exception or its message are taken to write nothing. */
    private static boolean mayWrite(MethodCode code, Instruction instruction) {
        if (instruction instanceof InvokeInstruction invoke) {
            Class<?> owner = ProgramClasses.load(invoke.owner().asSymbol(), code.owner());
            boolean makesException = invoke.name().equalsString("<init>") && Throwable.class.isAssignableFrom(owner);
            return !makesException && owner != String.class;
        }
        return instruction instanceof ArrayStoreInstruction
                || instruction.opcode() == Opcode.PUTSTATIC
                || instruction.opcode() == Opcode.PUTFIELD;
    }

    private boolean hasOnlyKnownEffects(MethodCode code, Instruction instruction) {
        if (instruction instanceof FieldInstruction access) {
            Class<?> owner = ProgramClasses.load(access.owner().asSymbol(), code.owner());
            Field field = ProgramClasses.field(owner, access.name().stringValue());
            findsObjects |= access.opcode() == Opcode.GETSTATIC && TypeKind.from(field.getType()) == TypeKind.REFERENCE;
            // Only a constructor sets a final field.
            writesObjects |= access.opcode() == Opcode.PUTFIELD && !Modifier.isFinal(field.getModifiers());
            return access.opcode() != Opcode.PUTSTATIC && !Modifier.isVolatile(field.getModifiers());
        }
        if (instruction instanceof InvokeInstruction invoke) {
            Executable callee = code.declaredMethod(invoke);
            boolean isKnown = invoke.opcode() == Opcode.INVOKESPECIAL
                    || !mayBeOverridden(callee)
                    || ProgramClasses.isOfJdk(callee.getDeclaringClass());
            return isKnown && hasOnlyKnownEffects(callee);
        }
        return !(instruction instanceof InvokeDynamicInstruction || instruction instanceof MonitorInstruction);
    }
}
