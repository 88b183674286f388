package org.jshmem.loops.code;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jshmem.loops.LoopRun;
import org.jshmem.loops.graph.Arithmetic;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.GridQuery;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.RolledLoop.Carried;
import org.jshmem.loops.reader.CurrentValues;
import org.jshmem.loops.reader.ScalarRoutines;
import org.jspecify.annotations.Nullable;

/** Computes expressions that are the same in all lanes into their slots, one after another. It allocates nothing. */
public final class ScalarEvaluator extends LoopStep {
    private final Expr[] values;

    /** The code of those values that are calls. */
    private final @Nullable LoopStep[] calls;

    ScalarEvaluator(List<Expr> values) {
        this.values = values.toArray(new Expr[0]);
        this.calls = new LoopStep[values.size()];
        for (int n = 0; n < calls.length; n++) {
            if (this.values[n].operator == Operator.CALL) {
                calls[n] = CallWriter.write(this.values[n], new BufferLayout());
            }
        }
    }

    /** Computes each value when the reader first asks for it. */
    public static CurrentValues currentValues(LoopFrame frame) {
        return new CurrentValues() {
            private final Set<Expr> known = new HashSet<>();

            @Override
            public long bits(Expr number) {
                compute(number);
                return frame.numberSlots[number.id];
            }

            @Override
            public @Nullable Object object(Expr reference) {
                compute(reference);
                return frame.objectSlots[reference.id];
            }

            private void compute(Expr wanted) {
                frame.makeSlots(wanted.id + 1);
                wanted.addInOrder(
                        known, value -> value.inputs, value -> new ScalarEvaluator(List.of(value)).run(frame, 1, 1));
            }
        };
    }

    @Override
    boolean run(LoopFrame frame, int rows, int columns) {
        for (int n = 0; n < values.length; n++) {
            Expr value = values[n];
            LoopStep call = calls[n];
            if (call != null) {
                if (!call.run(frame, 1, 1)) {
                    return false;
                }
            } else if (value.operator == Operator.FAIL_IF) {
                if (number(frame, value, 0) != 0) {
                    return false;
                }
            } else if (value.type == ExprType.REFERENCE) {
                frame.objectSlots[value.id] = computeObject(frame, value);
            } else if (value.operator != Operator.CARRIED) {
                frame.numberSlots[value.id] = computeNumber(frame, value);
            }
        }
        return true;
    }

    private static long computeNumber(LoopFrame frame, Expr value) {
        return switch (value.operator) {
            case CONSTANT -> value.bits();
            case COPY -> number(frame, value, 0);
            case AFTER_LOOP -> frame.numberSlots[value.detail(Carried.class).value.id];
            case COORDINATE -> value.detail(Integer.class) == 0 ? frame.plane : frame.row;
            case COLOUR -> frame.run().colour();
            case NEUTRAL_RESULT -> Double.doubleToRawLongBits(frame.run().neutralResult());
            case FIELD -> numberField(value.detail(Field.class), object(frame, value, 0));
            case ELEMENT -> numberElement(value.type, object(frame, value, 0), (int) number(frame, value, 1));
            case LENGTH -> length(object(frame, value, 0));
            case INSTANCE_OF -> value.detail(Class.class).isInstance(object(frame, value, 0)) ? 1 : 0;
            case HAS_CLASS -> {
                Object object = object(frame, value, 0);
                yield object != null && object.getClass() == value.detail(Class.class) ? 1 : 0;
            }
            case GRID_QUERY -> query(frame, value);
            default -> arithmetic(frame, value);
        };
    }

    @SuppressWarnings("ReferenceEquality")
    private static long arithmetic(LoopFrame frame, Expr value) {
        ExprType from = value.input(0).type;
        if (from == ExprType.REFERENCE) {
            return object(frame, value, 0) == object(frame, value, 1) ? 1 : 0;
        }
        int last = value.inputs.size() - 1;
        long a = number(frame, value, 0);
        long b = number(frame, value, Math.min(1, last));
        return Arithmetic.apply(value.operator, value.type, from, a, b, number(frame, value, last));
    }

    private static @Nullable Object computeObject(LoopFrame frame, Expr value) {
        return switch (value.operator) {
            case LITERAL -> value.detail(Object.class);
            case BODY -> frame.run().body();
            case SELECT -> object(frame, value, number(frame, value, 0) != 0 ? 1 : 2);
            case FIELD -> objectField(value.detail(Field.class), object(frame, value, 0));
            case ELEMENT -> {
                int index = (int) number(frame, value, 1);
                yield object(frame, value, 0) instanceof Object[] array && index >= 0 && index < array.length
                        ? array[index]
                        : null;
            }
            case GRID_QUERY -> frame.run().array(object(frame, value, 0));
            default -> null;
        };
    }

    private static long query(LoopFrame frame, Expr query) {
        LoopRun run = frame.run();
        Object grid = object(frame, query, 0);
        if (grid == null || run.array(grid) == null) {
            return 0;
        }
        return switch (query.detail(GridQuery.class)) {
            case ORIGIN -> run.origin(grid);
            case PLANE_STRIDE -> run.planeStride(grid);
            case ROW_STRIDE -> run.rowStride(grid);
            case MAY_SET -> run.maySet(grid) ? 1 : 0;
            default -> {
                long planes = number(frame, query, 1);
                long rows = number(frame, query, 2);
                long columns = number(frame, query, 3);
                if (Math.max(Math.abs(planes), Math.max(Math.abs(rows), Math.abs(columns))) > run.halo(grid)) {
                    yield 0;
                }
                if (query.detail(GridQuery.class) == GridQuery.OFFSET) {
                    yield planes * run.planeStride(grid) + rows * run.rowStride(grid) + columns;
                }
                yield run.mayRead(grid, (int) planes, (int) rows, (int) columns) ? 1 : 0;
            }
        };
    }

    private static long numberField(Field field, @Nullable Object owner) {
        Class<?> type = field.getType();
        try {
            if (!isReadable(field, owner)) {
                return 0;
            }
            if (type == double.class || type == float.class) {
                return Arithmetic.toBits(ExprType.of(type), field.getDouble(owner));
            }
            return type == boolean.class ? (field.getBoolean(owner) ? 1 : 0) : field.getLong(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError("the reader did not open " + field, e);
        }
    }

    private static @Nullable Object objectField(Field field, @Nullable Object owner) {
        try {
            return isReadable(field, owner) ? field.get(owner) : null;
        } catch (IllegalAccessException e) {
            throw new LinkageError("the reader did not open " + field, e);
        }
    }

    private static boolean isReadable(Field field, @Nullable Object owner) {
        return Modifier.isStatic(field.getModifiers())
                || field.getDeclaringClass().isInstance(owner);
    }

    private static long numberElement(ExprType type, @Nullable Object array, int index) {
        if (array == null
                || index < 0
                || index >= length(array)
                || ExprType.of(array.getClass().componentType()) != type) {
            return 0;
        }
        return switch (type) {
            case DOUBLE -> Double.doubleToRawLongBits(ScalarRoutines.doubleElement(array, index));
            case FLOAT -> Float.floatToRawIntBits(ScalarRoutines.floatElement(array, index));
            case LONG -> ScalarRoutines.longElement(array, index);
            default -> ScalarRoutines.intElement(array, index);
        };
    }

    static int length(@Nullable Object array) {
        return array != null && array.getClass().isArray() ? Array.getLength(array) : 0;
    }

    private static long number(LoopFrame frame, Expr value, int input) {
        return frame.numberSlots[value.input(input).id];
    }

    private static @Nullable Object object(LoopFrame frame, Expr value, int input) {
        return frame.objectSlots[value.input(input).id];
    }
}
