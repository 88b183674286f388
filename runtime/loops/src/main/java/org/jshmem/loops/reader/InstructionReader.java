package org.jshmem.loops.reader;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;

/** Reads the instructions after which a method always goes on with the next. */
final class InstructionReader {
    private final Reading reading;
    private final ExprGraph graph;
    private final ObjectReader objects;
    private final MethodCode code;

    InstructionReader(Reading reading, MethodCode code) {
        this.reading = reading;
        this.graph = reading.graph;
        this.objects = reading.objects;
        this.code = code;
    }

    void read(MethodState state, int at) {
        Instruction instruction = code.instructions.get(at);
        PathCondition path = state.path;
        switch (instruction.opcode().kind()) {
            case NOP -> {}
            case CONSTANT -> state.push(constant(((ConstantInstruction) instruction).constantValue()));
            case LOAD -> state.push(state.local(((LoadInstruction) instruction).slot()));
            case STORE -> state.slots.set(((StoreInstruction) instruction).slot(), state.pop());
            case INCREMENT -> {
                IncrementInstruction increment = (IncrementInstruction) instruction;
                Expr step = graph.integer(increment.constant());
                state.slots.set(increment.slot(), graph.apply(Operator.ADD, state.local(increment.slot()), step));
            }
            case STACK -> rearrange(state, (StackInstruction) instruction);
            case CONVERT ->
                state.push(reading.math.convert(state.pop(), type(((ConvertInstruction) instruction).toType())));
            case OPERATOR -> state.push(operate(state, (OperatorInstruction) instruction));
            case FIELD_ACCESS -> accessField(state, (FieldInstruction) instruction);
            case ARRAY_LOAD -> {
                List<Expr> in = state.pop(2);
                Class<?> element = type(((ArrayLoadInstruction) instruction).typeKind());
                state.push(objects.getElement(path, in.get(0), in.get(1), element));
            }
            case ARRAY_STORE -> {
                List<Expr> in = state.pop(3);
                Class<?> element = type(((ArrayStoreInstruction) instruction).typeKind());
                objects.putElement(path, in.get(0), in.get(1), reading.math.convert(in.get(2), element));
            }
            case NEW_OBJECT, NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY ->
                state.push(allocate(state, instruction, List.of(code, at)));
            case TYPE_CHECK -> checkType(state, (TypeCheckInstruction) instruction);
            case INVOKE_DYNAMIC -> state.push(concatenate(state, (InvokeDynamicInstruction) instruction));
            default ->
                throw new NotCompilableException(
                        "has the instruction " + instruction.opcode().name().toLowerCase(Locale.ROOT),
                        "A body that synchronizes cannot be compiled");
        }
    }

    private Expr constant(ConstantDesc value) {
        if (value instanceof Integer || value instanceof Long) {
            return graph.constant(value instanceof Long ? ExprType.LONG : ExprType.INT, ((Number) value).longValue());
        }
        if (value instanceof Number real) {
            return graph.real(value instanceof Float ? ExprType.FLOAT : ExprType.DOUBLE, real.doubleValue());
        }
        if (value instanceof String text) {
            return graph.literal(text.intern());
        }
        if (!value.equals(ConstantDescs.NULL)) {
            throw new NotCompilableException("uses a class as a value", "Do that outside the loop");
        }
        return graph.nullReference;
    }

    private Expr operate(MethodState state, OperatorInstruction instruction) {
        Expr last = state.pop();
        return switch (instruction.opcode()) {
            case ARRAYLENGTH -> objects.length(state.path, last);
            case INEG, LNEG, FNEG, DNEG -> graph.apply(Operator.NEG, last);
            default -> reading.math.binary(state.path, instruction.opcode(), state.pop(), last);
        };
    }

    private void accessField(MethodState state, FieldInstruction access) {
        Field field = ProgramClasses.field(type(access.owner()), access.name().stringValue());
        switch (access.opcode()) {
            case GETSTATIC -> state.push(objects.getField(state.path, graph.nullReference, field));
            case GETFIELD -> state.push(objects.getField(state.path, state.pop(), field));
            case PUTFIELD -> {
                Expr value = state.pop();
                objects.putField(state.path, state.pop(), field, value);
            }
            default -> throw ObjectReader.writes("the field " + field.getName());
        }
    }

    private Expr allocate(MethodState state, Instruction instruction, Object site) {
        if (instruction instanceof NewObjectInstruction object) {
            return objects.newObject(state.path, type(object.className()), site);
        }
        if (instruction instanceof NewMultiArrayInstruction array) {
            return objects.newArray(state.path, type(array.arrayType()), state.pop(array.dimensions()), site);
        }
        Class<?> element = instruction instanceof NewPrimitiveArrayInstruction array
                ? type(array.typeKind())
                : type(((NewReferenceArrayInstruction) instruction).componentType());
        return objects.newArray(state.path, element.arrayType(), state.pop(1), site);
    }

    private void checkType(MethodState state, TypeCheckInstruction check) {
        Expr object = state.pop();
        Expr isInstance = objects.isInstance(object, type(check.type()));
        isInstance = isInstance.isFixedInRun() ? reading.fix(isInstance) : isInstance;
        if (check.opcode() == Opcode.INSTANCEOF) {
            state.push(reading.math.asInt(isInstance));
        } else {
            reading.failIf(state.path, graph.not(graph.or(isInstance, objects.isSame(object, graph.nullReference))));
            // If it is not of that class, it is null or the cast has thrown.
            state.push(isInstance.is(0) ? graph.nullReference : object);
        }
    }

    /** The message for a method that checks something. It can end up only in an exception, which the plain body makes. */
    private Expr concatenate(MethodState state, InvokeDynamicInstruction call) {
        boolean isHarmless = call.name().equalsString("makeConcatWithConstants")
                && call.typeSymbol().parameterList().stream()
                        .allMatch(part -> part.isPrimitive() || part.equals(ConstantDescs.CD_String));
        if (!isHarmless) {
            throw new NotCompilableException(
                    "makes a lambda, or switches on a pattern", "Call a static method, or use instanceof");
        }
        state.pop(call.typeSymbol().parameterCount());
        return objects.opaque(String.class);
    }

    /** These instructions count in words, of which a long or double has two. */
    private static void rearrange(MethodState state, StackInstruction instruction) {
        String name = instruction.opcode().name();
        List<Expr> top = popWords(state, name.startsWith("DUP2") || name.equals("POP2") ? 2 : 1);
        List<Expr> below =
                popWords(state, name.endsWith("X2") ? 2 : name.endsWith("X1") || name.equals("SWAP") ? 1 : 0);
        if (!name.startsWith("POP")) {
            state.slots.addAll(top);
            state.slots.addAll(below);
        }
        if (name.startsWith("DUP")) {
            state.slots.addAll(top);
        }
    }

    private static List<Expr> popWords(MethodState state, int words) {
        List<Expr> values = new ArrayList<>();
        for (int left = words; left > 0; left -= values.getFirst().type.isWide() ? 2 : 1) {
            values.addFirst(state.pop());
        }
        return values;
    }

    private Class<?> type(ClassEntry entry) {
        return ProgramClasses.load(entry.asSymbol(), code.owner());
    }

    private Class<?> type(TypeKind kind) {
        return ProgramClasses.load(kind.upperBound(), code.owner());
    }
}
