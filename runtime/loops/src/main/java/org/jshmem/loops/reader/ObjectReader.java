package org.jshmem.loops.reader;

import static org.jshmem.loops.graph.ExprType.CONDITION;
import static org.jshmem.loops.graph.ExprType.INT;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.Variation;
import org.jspecify.annotations.Nullable;

/** Reads the use of objects and arrays: the program's, which a body may only read, and those that it makes itself. */
final class ObjectReader {
    private static final int MAX_ARRAY_LENGTH = 128;

    private final Reading reading;

    ObjectReader(Reading reading) {
        this.reading = reading;
    }

    /** An object of which only the class is known, such as the point or a message. */
    Expr opaque(Class<?> type) {
        return reference(new VirtualObject(type, List.of()));
    }

    /** The site is anything that names the allocation in every reading. */
    Expr newObject(PathCondition path, Class<?> type, Object site) {
        if (ProgramClasses.isOfJdk(type)) {
            throw new NotCompilableException("makes a " + type.getSimpleName(), "Make it outside the loop");
        }
        List<Field> fields = new ArrayList<>();
        for (Class<?> part = type; !ProgramClasses.isOfJdk(part); part = part.getSuperclass()) {
            fields.addAll(List.of(part.getDeclaredFields()));
        }
        fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
        VirtualObject object = new VirtualObject(type, fields);
        fields.forEach(field -> addCell(object, path, site, zero(ExprType.of(field.getType()))));
        return reference(object);
    }

    Expr newArray(PathCondition path, Class<?> type, List<Expr> lengths, Object site) {
        long length = lengths.getFirst().isFixedInRun()
                ? reading.fix(lengths.getFirst()).bits()
                : -1;
        if (length < 0 || length > MAX_ARRAY_LENGTH) {
            throw new NotCompilableException(
                    "makes an array whose length varies, or is over " + MAX_ARRAY_LENGTH,
                    "Give the array a small fixed length");
        }
        VirtualObject array = new VirtualObject(type, List.of());
        for (int index = 0; index < length; index++) {
            Expr element = lengths.size() == 1
                    ? zero(ExprType.of(type.componentType()))
                    : newArray(path, type.componentType(), lengths.subList(1, lengths.size()), List.of(site, index));
            addCell(array, path, site, element);
        }
        return reference(array);
    }

    /** A clone, such as an enum's {@code values()} makes. */
    Expr copyOfArray(PathCondition path, Expr original, Class<?> type, Object site) {
        Expr copy = newArray(path, type, List.of(length(path, original)), site);
        List<MemoryCell> cells = copy.detail(VirtualObject.class).cells;
        for (int n = 0; n < cells.size(); n++) {
            cells.get(n).value = getElement(path, original, graph().integer(n), type.componentType());
        }
        return copy;
    }

    /** The owner of a static field is the null reference. */
    Expr getField(PathCondition path, Expr owner, Field field) {
        ExprType type = ExprType.of(field.getType());
        if (Modifier.isVolatile(field.getModifiers())) {
            throw new NotCompilableException(
                    "reads the volatile field " + field.getName(), "Copy it to a variable before the loop");
        }
        if (Modifier.isStatic(field.getModifiers())) {
            Expr value = graph().node(Operator.FIELD, type, Variation.RUN, ProgramClasses.accessible(field), owner);
            // This initialises the field's class. If that fails, it must be now, and not in a run that has no use for
            // it.
            reading.current.bits(value);
            return value;
        }
        return forEachChoice(path, owner, type, (on, object) -> {
            VirtualObject made = VirtualObject.of(object);
            if (made != null) {
                return cell(made, field).value;
            }
            if (object.varies()) {
                return reading.calls.perPoint(on, ProgramClasses.accessible(field), type, List.of(object));
            }
            return graph().node(Operator.FIELD, type, Variation.RUN, ProgramClasses.accessible(field), object);
        });
    }

    void putField(PathCondition path, Expr owner, Field field, Expr value) {
        forEachChoice(path, owner, value.type, (on, object) -> {
            cell(madeByBody(object, "the field " + field.getName()), field).write(graph(), on, value);
            return value;
        });
    }

    Expr length(PathCondition path, Expr reference) {
        return forEachChoice(path, reference, INT, (on, array) -> {
            VirtualObject made = VirtualObject.of(array);
            if (made != null) {
                return graph().integer(made.cells.size());
            }
            return array.varies()
                    ? reading.calls.routine(on, "length", List.of(array))
                    : graph().node(Operator.LENGTH, INT, Variation.RUN, null, array);
        });
    }

    /** The element type of an array of booleans is given as byte, as in bytecode. */
    Expr getElement(PathCondition path, Expr reference, Expr index, Class<?> elementType) {
        ExprType type = ExprType.of(elementType);
        return forEachChoice(path, reference, type, (on, array) -> {
            VirtualObject made = VirtualObject.of(array);
            if (made != null) {
                checkIndex(on, array, index);
                Expr value = made.cells.isEmpty() ? zero(type) : made.cells.getLast().value;
                for (int n = 0; n < made.cells.size() - 1; n++) {
                    value = graph().select(isIndex(index, n), made.cells.get(n).value, value);
                }
                return value;
            }
            if (!array.varies() && !index.varies()) {
                checkIndex(on, array, index);
                return graph().node(Operator.ELEMENT, type, Variation.RUN, null, array, index);
            }
            Expr offset = offsetFromColumn(index);
            if (offset == null || array.varies() || elementType != type.storedAs()) {
                String routine = type.storedAs().getSimpleName().toLowerCase(Locale.ROOT) + "Element";
                return reading.calls.routine(on, routine, List.of(array, index));
            }
            Expr reached = graph().buffered(on.exact);
            Expr run = graph().node(Operator.ELEMENT_AT_COLUMN, type, Variation.POINT, null, reached, array, offset);
            reading.addEffect(run);
            return run;
        });
    }

    void putElement(PathCondition path, Expr reference, Expr index, Expr value) {
        forEachChoice(path, reference, value.type, (on, array) -> {
            VirtualObject made = madeByBody(array, "an array");
            checkIndex(on, array, index);
            for (int n = 0; n < made.cells.size(); n++) {
                if (!isIndex(index, n).is(0)) {
                    made.cells.get(n).write(graph(), on.and(isIndex(index, n)), value);
                }
            }
            return value;
        });
    }

    Expr isInstance(Expr reference, Class<?> type) {
        reading.countInstruction();
        VirtualObject made = VirtualObject.of(reference);
        if (made != null || reference.isConstant()) {
            return made != null && type.isAssignableFrom(made.type) ? graph().always : graph().never;
        }
        if (isChoice(reference)) {
            return graph().select(
                            reference.input(0),
                            isInstance(reference.input(1), type),
                            isInstance(reference.input(2), type));
        }
        return reference.varies()
                ? holdsAtPoint("isInstance", reference, graph().literal(type))
                : graph().node(Operator.INSTANCE_OF, CONDITION, Variation.RUN, type, reference);
    }

    Expr isSame(Expr a, Expr b) {
        reading.countInstruction();
        if (isChoice(a)) {
            return graph().select(a.input(0), isSame(a.input(1), b), isSame(a.input(2), b));
        }
        if (isChoice(b)) {
            return isSame(b, a);
        }
        if (a.operator == Operator.VIRTUAL && b.operator == Operator.VIRTUAL && !a.equals(b)) {
            // A rolled loop hands on copies of its records.
            throw new NotCompilableException("compares objects that it has made", "Compare their numbers instead");
        }
        if (a.operator == Operator.VIRTUAL || b.operator == Operator.VIRTUAL) {
            return a.equals(b) ? graph().always : graph().never;
        }
        return a.varies() || b.varies() ? holdsAtPoint("isSame", a, b) : graph().compare(Operator.EQ, a, b);
    }

    /** Uses each object that a reference may stand for, on the path of the points for which it does. Null fails. */
    Expr forEachChoice(PathCondition path, Expr reference, ExprType type, BiFunction<PathCondition, Expr, Expr> use) {
        if (isChoice(reference)) {
            // Choices among choices can double in number with each branch.
            reading.countInstruction();
            Expr condition = reference.input(0);
            return graph().select(
                            condition,
                            forEachChoice(path.and(condition), reference.input(1), type, use),
                            forEachChoice(path.and(graph().not(condition)), reference.input(2), type, use));
        }
        if (!reference.varies()) {
            reading.failIf(path, isSame(reference, graph().nullReference));
        }
        return reference.isConstant() ? zero(type) : use.apply(path, reference);
    }

    static boolean isChoice(Expr reference) {
        return reference.operator == Operator.SELECT && !reference.isFixedInRun();
    }

    Expr reference(VirtualObject object) {
        return graph().virtual(object, reading.loop);
    }

    private void addCell(VirtualObject object, PathCondition path, Object site, Expr value) {
        MemoryCell cell = new MemoryCell(List.of(site, object.cells.size()), path, value);
        object.cells.add(cell);
        reading.cells.add(cell);
    }

    private void checkIndex(PathCondition path, Expr array, Expr index) {
        Expr belowEnd = graph().compare(Operator.LT, index, length(path, array));
        reading.failIf(path, graph().or(graph().compare(Operator.LT, index, zero(INT)), graph().not(belowEnd)));
    }

    /** What is added to the column to give the index, if that is the same in all lanes. */
    private @Nullable Expr offsetFromColumn(Expr index) {
        if (index.operator == Operator.COORDINATE) {
            return zero(INT);
        }
        if (index.operator != Operator.ADD && index.operator != Operator.SUB) {
            return null;
        }
        int varying = index.operator == Operator.ADD && index.input(1).varies() ? 1 : 0;
        Expr added = index.input(1 - varying);
        Expr inner = added.varies() ? null : offsetFromColumn(index.input(varying));
        return inner == null ? null : graph().apply(index.operator, inner, added);
    }

    private static MemoryCell cell(VirtualObject object, Field field) {
        if (!object.fields.contains(field)) {
            throw new NotCompilableException("uses the field " + field.getName(), "Do that outside the loop");
        }
        return object.cells.get(object.fields.indexOf(field));
    }

    private static VirtualObject madeByBody(Expr object, String what) {
        VirtualObject made = VirtualObject.of(object);
        if (made == null) {
            throw writes(what);
        }
        return made;
    }

    static NotCompilableException writes(String what) {
        return new NotCompilableException(
                "writes to " + what + ", which outlives the point",
                "Set a grid instead, or get a total from sum, min or max");
    }

    /** Asks one of the {@link ScalarRoutines}, which cannot throw, at every point. */
    private Expr holdsAtPoint(String routine, Expr a, Expr b) {
        return isIndex(reading.calls.routine(new PathCondition(graph()), routine, List.of(a, b)), 1);
    }

    private Expr isIndex(Expr index, int value) {
        return graph().compare(Operator.EQ, index, graph().integer(value));
    }

    private Expr zero(ExprType type) {
        return graph().constant(type, 0);
    }

    private ExprGraph graph() {
        return reading.graph;
    }
}
