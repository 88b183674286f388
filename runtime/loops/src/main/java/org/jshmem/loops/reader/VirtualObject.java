package org.jshmem.loops.reader;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.Operator;
import org.jspecify.annotations.Nullable;

/** An object or array that a body makes. Compiled code never allocates it: its parts are just expressions. */
final class VirtualObject {
    final Class<?> type;

    /** Empty in an array. */
    final List<Field> fields;

    /** One for each field or element. */
    final List<MemoryCell> cells = new ArrayList<>();

    VirtualObject(Class<?> type, List<Field> fields) {
        this.type = type;
        this.fields = fields;
    }

    static @Nullable VirtualObject of(Expr reference) {
        return reference.operator == Operator.VIRTUAL ? reference.detail(VirtualObject.class) : null;
    }

    /** Whether a copy of it would serve as well. */
    boolean isImmutable() {
        return !fields.isEmpty() && fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    }
}
