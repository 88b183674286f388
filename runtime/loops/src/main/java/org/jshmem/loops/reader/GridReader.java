package org.jshmem.loops.reader;

import static org.jshmem.loops.graph.ExprType.CONDITION;
import static org.jshmem.loops.graph.ExprType.INT;

import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.loops.graph.BodyGraph;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.GridQuery;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.Variation;
import org.jspecify.annotations.Nullable;

/** Reads a body's calls of {@code at} and {@code set}. What it sets is kept in a cell, and stored once, at its end. */
final class GridReader {
    /** A constant offset along the row, up to this, becomes part of the load instruction. It must fit the slack. */
    private static final int MAX_SHIFT = 8;

    private static final int MAX_COMPUTED_OFFSET = 4;

    private final Reading reading;

    /** By the first expression through which each grid was set. A cell's key is its grid's load at the point. */
    private final Map<Expr, MemoryCell> setGrids = new LinkedHashMap<>();

    GridReader(Reading reading) {
        this.reading = reading;
    }

    /** The dimension is 0 for i, 1 for j and 2 for k. */
    Expr coordinate(PathCondition path, int dimension) {
        int axis = dimension + 3 - reading.form.dimensions();
        reading.failIf(path, axis > 2 ? graph().always : graph().never);
        return graph().node(Operator.COORDINATE, INT, axis < 2 ? Variation.ROW : Variation.POINT, Math.min(axis, 2));
    }

    /** There is an offset for each dimension, or none. */
    Expr at(PathCondition path, Expr reference, ExprType type, List<Expr> offsets) {
        return reading.objects.forEachChoice(path, reference, type, (on, grid) -> {
            if (isAbsent(on, grid)) {
                return graph().constant(type, 0);
            }
            boolean fits = offsets.isEmpty() || offsets.size() == reading.form.dimensions();
            reading.failIf(on, fits ? graph().never : graph().always);
            List<Expr> byAxis = new ArrayList<>(fits ? offsets : List.of());
            while (byAxis.size() < 3) {
                byAxis.addFirst(graph().integer(0));
            }
            return read(on, grid, type, byAxis);
        });
    }

    void set(PathCondition path, Expr reference, ExprType type, Expr value) {
        reading.objects.forEachChoice(path, reference, type, (on, grid) -> {
            if (!isAbsent(on, grid)) {
                reading.failIf(on, graph().not(query(GridQuery.MAY_SET, CONDITION, grid)));
                cellFor(load(grid, type, graph().integer(0), 0)).write(graph(), on, graph().convert(value, type));
            }
            return graph().constant(type, 0);
        });
    }

    /** The cell of a grid that is set, given its load at the point. */
    MemoryCell cellFor(Expr load) {
        Expr grid = load.input(0).input(0);
        MemoryCell cell = cellIfSet(grid, load.type);
        if (cell == null) {
            cell = new MemoryCell(load, new PathCondition(graph()), load);
            setGrids.put(grid, cell);
            reading.cells.add(cell);
        }
        return cell;
    }

    List<Expr> stores() {
        List<Expr> stores = new ArrayList<>();
        for (MemoryCell cell : setGrids.values()) {
            Expr[] inputs = ((Expr) cell.key).inputs.toArray(new Expr[0]);
            boolean mayBeOverwritten =
                    setGrids.size() > BodyGraph.STORES_PER_STAGE && cell.value.operator == Operator.LOAD;
            inputs[inputs.length - 1] = mayBeOverwritten ? graph().buffered(cell.value) : cell.value;
            stores.add(graph().node(Operator.STORE, cell.value.type, Variation.POINT, null, inputs));
        }
        return stores;
    }

    private Expr read(PathCondition path, Expr grid, ExprType type, List<Expr> offsets) {
        Expr zero = graph().integer(0);
        Expr isCentre = graph().always;
        for (int axis = 0; axis < 3; axis++) {
            if (offsets.get(axis).varies()) {
                return atChosenOffset(path, grid, type, offsets, axis);
            }
            isCentre = graph().and(isCentre, graph().compare(Operator.EQ, offsets.get(axis), zero));
        }
        Expr columns = offsets.get(2);
        if (!isCentre.is(1)) {
            Expr mayRead = query(GridQuery.MAY_READ, CONDITION, grid, offsets.get(0), offsets.get(1), columns);
            reading.failIf(path, graph().not(mayRead));
        }
        int shift = columns.isConstant() && Math.abs(columns.bits()) <= MAX_SHIFT ? (int) columns.bits() : 0;
        Expr rest = shift == 0 ? columns : zero;
        Expr offset = offsets.get(0).is(0) && offsets.get(1).is(0) && rest.is(0)
                ? zero
                : query(GridQuery.OFFSET, INT, grid, offsets.get(0), offsets.get(1), rest);
        Expr load = load(grid, type, offset, shift);
        MemoryCell cell = isCentre.is(0) ? null : cellIfSet(grid, type);
        return cell == null ? load : graph().select(isCentre, cell.value, load);
    }

    /** An offset such as an upwind scheme's {@code v > 0 ? -1 : 1} reads both neighbours, and chooses. */
    private Expr atChosenOffset(PathCondition path, Expr grid, ExprType type, List<Expr> offsets, int axis) {
        Expr offset = offsets.get(axis);
        Expr condition = firstChoice(offset);
        if (condition == null) {
            return atComputedOffset(path, grid, type, offsets, axis);
        }
        Expr[] values = new Expr[2];
        for (int side = 0; side < 2; side++) {
            reading.countInstruction();
            List<Expr> chosen = new ArrayList<>(offsets);
            chosen.set(axis, assuming(offset, condition, side));
            values[side] = read(path.and(side == 0 ? condition : graph().not(condition)), grid, type, chosen);
        }
        return graph().select(condition, values[0], values[1]);
    }

    /** Any other offset, such as {@code (int) Math.signum(v)}, reads all that the halo allows, and chooses. */
    private Expr atComputedOffset(PathCondition path, Expr grid, ExprType type, List<Expr> offsets, int axis) {
        Executable width = ProgramClasses.method(reading.form.gridClass(), "halo", "()I");
        long halo = reading.fix(reading.calls.perPoint(new PathCondition(graph()), width, INT, List.of(grid)))
                .bits();
        if (halo > MAX_COMPUTED_OFFSET) {
            throw new NotCompilableException(
                    "reads a grid whose halo is wider than " + MAX_COMPUTED_OFFSET
                            + " at an offset that it computes from the point",
                    "Read the neighbours at fixed offsets, and choose among their values");
        }
        Expr value = graph().constant(type, 0);
        Expr isInHalo = graph().never;
        for (int offset = (int) -halo; offset <= halo; offset++) {
            Expr matches = graph().compare(Operator.EQ, offsets.get(axis), graph().integer(offset));
            List<Expr> chosen = new ArrayList<>(offsets);
            chosen.set(axis, graph().integer(offset));
            value = graph().select(matches, read(path.and(matches), grid, type, chosen), value);
            isInHalo = graph().or(isInHalo, matches);
        }
        reading.failIf(path, graph().not(isInHalo));
        return value;
    }

    private static @Nullable Expr firstChoice(Expr offset) {
        if (offset.operator == Operator.SELECT) {
            return offset.input(0);
        }
        if (offset.operator.isArithmetic() && offset.operator != Operator.CONVERT) {
            return offset.inputs.stream()
                    .filter(Expr::varies)
                    .findFirst()
                    .map(GridReader::firstChoice)
                    .orElse(null);
        }
        return null;
    }

    /** The offset where the condition holds (side 0) or does not (side 1). */
    private Expr assuming(Expr offset, Expr condition, int side) {
        if (offset.operator == Operator.SELECT) {
            return offset.input(0).equals(condition) ? offset.input(1 + side) : offset;
        }
        if (!offset.varies() || !offset.operator.isArithmetic() || offset.operator == Operator.CONVERT) {
            return offset;
        }
        Expr[] inputs =
                offset.inputs.stream().map(in -> assuming(in, condition, side)).toArray(Expr[]::new);
        return graph().apply(offset.operator, inputs);
    }

    /** Two variables may hold one grid. Which do becomes a guard, wherever it matters. */
    private @Nullable MemoryCell cellIfSet(Expr grid, ExprType type) {
        if (setGrids.containsKey(grid)) {
            return setGrids.get(grid);
        }
        for (Map.Entry<Expr, MemoryCell> set : setGrids.entrySet()) {
            if (set.getValue().value.type == type
                    && reading.fix(graph().compare(Operator.EQ, set.getKey(), grid))
                            .is(1)) {
                return set.getValue();
            }
        }
        return null;
    }

    /** A grid may be null as long as no point uses it, as behind a flag that is off. */
    private boolean isAbsent(PathCondition path, Expr grid) {
        Expr isNull = graph().compare(Operator.EQ, fixedInRun(grid), graph().nullReference);
        if (reading.fix(isNull).is(1)) {
            return true;
        }
        // Even a grid whose values are not needed must suit the loop.
        Expr array = query(GridQuery.ARRAY, ExprType.REFERENCE, grid);
        reading.failIf(path, graph().compare(Operator.EQ, array, graph().nullReference));
        return false;
    }

    private static Expr fixedInRun(Expr grid) {
        if (!grid.isFixedInRun()) {
            throw new NotCompilableException(
                    "takes a grid from an array at an index that varies", "Name each grid, or use a short loop");
        }
        return grid;
    }

    private Expr load(Expr grid, ExprType type, Expr offset, int shift) {
        return graph().node(
                        Operator.LOAD,
                        type,
                        Variation.POINT,
                        shift,
                        query(GridQuery.ARRAY, ExprType.REFERENCE, grid),
                        query(GridQuery.ORIGIN, INT, grid),
                        query(GridQuery.PLANE_STRIDE, INT, grid),
                        query(GridQuery.ROW_STRIDE, INT, grid),
                        offset);
    }

    private Expr query(GridQuery query, ExprType type, Expr... inputs) {
        return graph().node(Operator.GRID_QUERY, type, Variation.RUN, query, inputs);
    }

    private ExprGraph graph() {
        return reading.graph;
    }
}
