package org.jshmem.loops.code;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static org.jshmem.loops.code.StepBytecode.COLUMNS;
import static org.jshmem.loops.code.StepBytecode.ROWS;
import static org.jshmem.loops.graph.ExprType.CONDITION;
import static org.jshmem.loops.graph.ExprType.INT;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the vector loop of one stage:
 *
 * <pre>
 * broadcast the single values
 * for each row
 *     save the vector just before the row
 *     for each vector, of which the first may start before the row, and the last may reach past its end
 *         load, compute, and write the buffers
 *         store held, and hold the new result
 *     store held, but only the lanes before the row's end
 *     put the saved vector back
 * </pre>
 *
 * It has no branch on data and no second loop for the rest of a row, so the JIT compiles it once, and quickly. A result
 * is stored one vector late, since a load that overlaps the latest store, or only seems to, has to wait for it.
 * Vectors start on cache lines of the grid that is read most, since loads across two lines cost a third more time.
 */
final class StageWriter {
    /** The variables for one grid. The start is the index of the row's first point. */
    private record GridVariables(int array, int start, int rowStride) {}

    private final CodeBuilder code;
    private final StepBytecode bytecode;
    private final VectorBytecode vectors;
    private final BufferLayout buffers;
    private final List<Expr> members;
    private final List<Expr> stores;

    /** The variable that holds each vector or mask. */
    private final Map<Expr, Integer> variables = new HashMap<>();

    /** The type of the vectors that each mask fits. */
    private final Map<Expr, ExprType> maskTypes = new HashMap<>();

    /** By the expression for the grid's array. */
    private final Map<Expr, GridVariables> grids = new LinkedHashMap<>();

    private final Map<Expr, Integer> offsets = new HashMap<>();
    private final Map<Expr, Integer> held = new HashMap<>();
    private final int column;
    private final int bufferRow;
    private @Nullable ExtremesWriter extremes;

    private StageWriter(CodeBuilder code, List<Expr> members, BufferLayout buffers) {
        this.code = code;
        this.bytecode = new StepBytecode(code);
        this.vectors = new VectorBytecode(code, lanes(members));
        this.buffers = buffers;
        this.members = members;
        this.stores = members.stream().filter(m -> m.operator == Operator.STORE).toList();
        this.column = code.allocateLocal(TypeKind.INT);
        this.bufferRow = code.allocateLocal(TypeKind.INT);
    }

    static LoopStep write(List<Expr> members, BufferLayout buffers) {
        return StepBytecode.define("VectorStage", "", code -> new StageWriter(code, members, buffers).write());
    }

    static int lanes(List<Expr> members) {
        boolean wide = members.stream()
                .anyMatch(m -> m.type.isWide() || m.inputs.stream().anyMatch(input -> input.type.isWide()));
        return VectorUnit.bits() / (wide ? 64 : 32);
    }

    private void write() {
        // The warm-up's many calls return here.
        Label end = code.newLabel();
        code.iload(ROWS).ifeq(end);

        prepareInputs();
        if (members.stream().anyMatch(member -> member.operator == Operator.EXTREMES)) {
            extremes = new ExtremesWriter(code, vectors);
        }
        int firstVector = firstVector();
        code.iload(COLUMNS).iload(firstVector).isub().iconst_1().isub();
        code.loadConstant(-vectors.lanes).iand().iload(firstVector).iadd();
        int lastVector = bytecode.keep(TypeKind.INT);
        int inRow = stores.isEmpty() ? -1 : lanesWithinRow(lastVector);
        code.iconst_0().istore(bufferRow);
        code.iconst_0();
        bytecode.count(code.allocateLocal(TypeKind.INT), ROWS, 1, () -> writeRow(firstVector, lastVector, inRow));
        if (extremes != null) {
            extremes.finish();
        }
        code.labelBinding(end).iconst_1().ireturn();
    }

    private void prepareInputs() {
        Set<Expr> operands = new LinkedHashSet<>();
        members.forEach(m -> operands.addAll(m.operator == Operator.STORE ? List.of(m.inputs.getLast()) : m.inputs));
        for (Expr operand : operands) {
            if (!operand.varies()) {
                vectors.pushSpecies(operand.type);
                bytecode.pushScalar(operand);
                vectors.broadcast(operand.type);
                keepStored(operand);
            } else if (operand.operator == Operator.LOAD) {
                prepareGrid(operand);
                offsets.computeIfAbsent(operand.inputs.getLast(), this::keepScalar);
            }
        }
        stores.forEach(this::prepareGrid);
    }

    private void prepareGrid(Expr access) {
        grids.computeIfAbsent(access.input(0), array -> {
            bytecode.pushScalar(array);
            code.checkcast(StepBytecode.element(access.type).arrayType());
            int elements = bytecode.keep(TypeKind.REFERENCE);
            int rowStride = keepScalar(access.input(3));
            bytecode.pushScalar(access.input(1));
            bytecode.pushScalar(access.input(2));
            bytecode.pushField("plane", CD_int);
            code.imul().iadd().iload(rowStride);
            bytecode.pushField("row", CD_int);
            code.imul().iadd();
            bytecode.pushField("column", CD_int);
            code.iadd();
            return new GridVariables(elements, bytecode.keep(TypeKind.INT), rowStride);
        });
    }

    /** A variable with the column at which each row's first vector starts: 0, or a little less. */
    private int firstVector() {
        Map<Expr, Integer> loads = new LinkedHashMap<>();
        members.stream()
                .flatMap(member -> member.inputs.stream())
                .filter(operand -> operand.operator == Operator.LOAD)
                .forEach(load -> loads.merge(load.input(0), 1, Integer::sum));
        if (loads.isEmpty()) {
            code.iconst_0();
        } else {
            Expr array = Collections.max(loads.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            code.iload(Objects.requireNonNull(grids.get(array)).start);
            bytecode.pushField("numberSlots", CD_long.arrayType());
            code.loadConstant(array.id).laload().l2i().isub();
            bytecode.pushField("alignmentMask", CD_int);
            code.iand().loadConstant(vectors.lanes - 1).iand().ineg();
        }
        return bytecode.keep(TypeKind.INT);
    }

    private int lanesWithinRow(int lastVector) {
        vectors.pushLaneNumbers();
        vectors.apply(Operator.LT, INT, () -> {
            vectors.pushSpecies(INT);
            code.iload(COLUMNS).iload(lastVector).isub();
            vectors.broadcast(INT);
        });
        return bytecode.keep(TypeKind.REFERENCE);
    }

    private void writeRow(int firstVector, int lastVector, int inRow) {
        code.iconst_0();
        int rowStart = bytecode.keep(TypeKind.INT);
        Map<Expr, Integer> saved = new HashMap<>();
        for (Expr store : stores) {
            loadFromGrid(store, rowStart, -vectors.lanes);
            saved.put(store, bytecode.keep(TypeKind.REFERENCE));
            loadFromGrid(store, firstVector, -vectors.lanes);
            held.put(store, bytecode.keep(TypeKind.REFERENCE));
        }
        code.iload(firstVector);
        bytecode.count(column, COLUMNS, vectors.lanes, this::writeVector);
        for (Expr store : stores) {
            loadFromGrid(store, lastVector, 0);
            vectors.pushCarried(store.type, variable(held, store));
            code.aload(inRow);
            vectors.castMask(INT, store.type);
            vectors.blend(store.type);
            pushGridPlace(store, lastVector, 0);
            vectors.store(store.type);
            vectors.pushCarried(store.type, variable(saved, store));
            pushGridPlace(store, rowStart, -vectors.lanes);
            vectors.store(store.type);
        }
        for (GridVariables grid : grids.values()) {
            code.iload(grid.start).iload(grid.rowStride).iadd().istore(grid.start);
        }
        code.iload(bufferRow).iload(COLUMNS).iadd().istore(bufferRow);
    }

    private void writeVector() {
        for (Expr member : members) {
            if (member.operator == Operator.STORE) {
                fetch(member.inputs.getLast());
                continue;
            }
            member.inputs.forEach(this::fetch);
            if (extremes != null && member.operator == Operator.EXTREMES) {
                extremes.add(variable(variables, member.input(0)), variable(variables, member.input(1)), column);
                continue;
            }
            compute(member);
            variables.put(member, bytecode.keep(TypeKind.REFERENCE));
            if (buffers.has(member)) {
                pushAsStored(member);
                pushBufferPlace(member);
                vectors.store(member.type);
            }
        }
        for (Expr store : stores) {
            vectors.pushCarried(store.type, variable(held, store));
            pushGridPlace(store, column, -vectors.lanes);
            vectors.store(store.type);
            push(store.inputs.getLast());
            code.astore(variable(held, store));
        }
    }

    /** Loads an operand that this stage does not compute, where it is first used. */
    private void fetch(Expr operand) {
        if (variables.containsKey(operand)) {
            return;
        }
        if (operand.operator == Operator.LOAD) {
            loadFromGrid(operand, column, operand.detail(Integer.class));
        } else if (operand.operator == Operator.COORDINATE) {
            vectors.pushLaneNumbers();
            vectors.apply(Operator.ADD, INT, () -> {
                vectors.pushSpecies(INT);
                bytecode.pushField("column", CD_int);
                code.iload(column).iadd();
                vectors.broadcast(INT);
            });
        } else {
            vectors.pushSpecies(operand.type);
            pushBufferPlace(operand);
            vectors.load(operand.type);
        }
        keepStored(operand);
    }

    private void compute(Expr value) {
        Expr first = value.input(0);
        List<Expr> others = value.inputs.subList(1, value.inputs.size());
        if (value.operator == Operator.SELECT) {
            push(value.input(2));
            push(value.input(1));
            pushMask(first, value.type);
            vectors.blend(value.type);
        } else if (first.type == CONDITION) {
            // A mask that varies has mostly come from a comparison, and fits the vectors that it will choose among.
            ExprType fits = maskType(first.varies() ? first : value.inputs.getLast());
            value.inputs.forEach(input -> pushMask(input, fits));
            if (value.operator != Operator.COPY) {
                vectors.combineMasks(value.operator);
            }
            maskTypes.put(value, fits);
        } else if (value.operator == Operator.MAX && isMagnitude(first) && isMagnitude(value.input(1))) {
            // Numbers with no sign bit, NaN included, compare as their bits do, which takes one instruction for six.
            push(first);
            vectors.maxOfBits(value.type, () -> push(value.input(1)));
        } else {
            push(first);
            if (value.operator == Operator.CONVERT) {
                vectors.convert(first.type, value.type);
            } else if (value.operator != Operator.COPY) {
                vectors.apply(value.operator, first.type, () -> others.forEach(this::push));
            }
            maskTypes.put(value, first.type);
        }
    }

    private static boolean isMagnitude(Expr value) {
        return value.type.isFloatingPoint() && value.operator == Operator.ABS;
    }

    /** Keeps the vector on the stack as this value. A condition comes as ones and zeros, as it is stored. */
    private void keepStored(Expr value) {
        if (value.type == CONDITION) {
            vectors.apply(Operator.EQ, INT, () -> pushInts(1));
            maskTypes.put(value, INT);
        }
        variables.put(value, bytecode.keep(TypeKind.REFERENCE));
    }

    private void pushAsStored(Expr value) {
        if (value.type == CONDITION) {
            pushInts(0);
            pushInts(1);
            pushMask(value, INT);
            vectors.blend(INT);
        } else {
            push(value);
        }
    }

    private void loadFromGrid(Expr access, int columnVariable, int shift) {
        vectors.pushSpecies(access.type);
        pushGridPlace(access, columnVariable, shift);
        vectors.load(access.type);
    }

    private void pushGridPlace(Expr access, int columnVariable, int shift) {
        GridVariables grid = Objects.requireNonNull(grids.get(access.input(0)));
        code.aload(grid.array).iload(grid.start);
        if (access.operator == Operator.LOAD) {
            code.iload(variable(offsets, access.inputs.getLast())).iadd();
        }
        code.iload(columnVariable).iadd().loadConstant(shift).iadd();
    }

    private void pushBufferPlace(Expr value) {
        bytecode.pushBuffers(value.type);
        code.iload(bufferRow)
                .iload(column)
                .iadd()
                .loadConstant(buffers.offset(value))
                .iadd();
    }

    private void pushInts(int value) {
        vectors.pushSpecies(INT);
        code.loadConstant(value);
        vectors.broadcast(INT);
    }

    private void pushMask(Expr condition, ExprType fits) {
        push(condition);
        vectors.castMask(maskType(condition), fits);
    }

    private void push(Expr value) {
        code.aload(variable(variables, value));
    }

    private int keepScalar(Expr integer) {
        bytecode.pushScalar(integer);
        return bytecode.keep(TypeKind.INT);
    }

    private ExprType maskType(Expr condition) {
        return Objects.requireNonNull(maskTypes.get(condition));
    }

    private static int variable(Map<Expr, Integer> variables, Expr value) {
        return Objects.requireNonNull(variables.get(value));
    }
}
