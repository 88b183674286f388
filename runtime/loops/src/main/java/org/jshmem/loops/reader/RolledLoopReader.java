package org.jshmem.loops.reader;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.RolledLoop;
import org.jshmem.loops.graph.RolledLoop.Carried;
import org.jshmem.loops.graph.Variation;
import org.jshmem.loops.reader.ReadingPlan.LoopPlan;
import org.jspecify.annotations.Nullable;

/**
 * Reads one round of a loop that stays a loop. It assumes that the round changes only what the {@link LoopPlan} lists.
 * If it finds more, it adds that to the plan, and has the body read again.
 */
final class RolledLoopReader {
    /** The numbers that make up a slot or a cell, as a round finds them. */
    private record CarriedValue(Expr atStart, List<Carried> parts) {}

    private final Reading reading;
    private final ExprGraph graph;
    private final MethodCode code;
    private final int first;
    private final LoopPlan plan;
    private final RolledLoop loop;
    private boolean planGrew;

    RolledLoopReader(Reading reading, MethodCode code, int first) {
        this.reading = reading;
        this.graph = reading.graph;
        this.code = code;
        this.first = first;
        this.plan = reading.plan.loop(code, first);
        this.loop = new RolledLoop(graph, reading.loop);
    }

    /** Returns where the points go on after the loop. */
    Map<CodePosition, MethodState> read(MethodState entry) {
        for (Object key : plan.carried.keySet()) {
            if (key instanceof Expr gridAtPoint) {
                reading.grids.cellFor(gridAtPoint);
            }
        }
        reading.loop = loop;
        Carried active = loop.carry(entry.path.exact, Variation.POINT);
        MethodState state = new MethodState(entry.slots, entry.path.and(plan.divergent ? active.value : graph.always));
        Map<Integer, CarriedValue> slots = carrySlots(state);
        Map<MemoryCell, CarriedValue> cells = new LinkedHashMap<>();
        for (MemoryCell cell : reading.cells) {
            cells.put(cell, carry(cell.key, cell.value));
        }
        cells.forEach((cell, carried) -> cell.value = carried.atStart);

        NavigableMap<CodePosition, MethodState> exits = readRound(state);
        MethodState back = exits.remove(CodePosition.backTo(code, first));
        Expr goesOn = back == null ? graph.never : back.path.given(entry.path);
        slots.forEach((slot, carried) -> {
            if (!close(slot, carried, back == null ? carried.atStart : back.slots.get(slot))) {
                planGrew |= plan.unusable.add(slot);
            }
        });
        closeCells(cells);
        if (planGrew || (goesOn.varies() && !plan.divergent)) {
            plan.divergent |= goesOn.varies();
            throw new ReadingPlan.ReadAgain();
        }
        active.setNext(goesOn);
        // A loop that no point of a block enters might never end.
        loop.continueWhile(graph.and(entry.path.exact, goesOn));

        reading.loop = loop.outer;
        reading.addEffect(loop.node);
        cells.forEach((cell, carried) -> {
            Iterator<Carried> parts = carried.parts.iterator();
            cell.value = parts.hasNext() ? rebuilt(carried.atStart, _ -> loop.after(parts.next())) : cell.value;
        });
        exits.replaceAll((_, exit) -> afterLoop(exit, entry.path, exits.size() == 1));
        return exits;
    }

    private NavigableMap<CodePosition, MethodState> readRound(MethodState state) {
        try {
            return new MethodReader(reading, code).readRound(state, first);
        } catch (NotCompilableException e) {
            throw plan.unrollBecause(e);
        }
    }

    private Map<Integer, CarriedValue> carrySlots(MethodState state) {
        Map<Integer, CarriedValue> slots = new LinkedHashMap<>();
        for (int slot = 0; slot < state.slots.size(); slot++) {
            Expr value = state.slots.get(slot);
            CarriedValue carried = value == null || plan.unusable.contains(slot) ? null : carry(slot, value);
            state.slots.set(slot, carried == null ? null : carried.atStart);
            if (carried != null) {
                slots.put(slot, carried);
            }
        }
        return slots;
    }

    private CarriedValue carry(Object key, Expr value) {
        Variation variation = plan.carried.get(key);
        List<Carried> parts = new ArrayList<>();
        if (variation == null || numbersOf(value) == null) {
            return new CarriedValue(value, parts);
        }
        Expr atStart = rebuilt(value, number -> {
            parts.add(loop.carry(number, variation));
            return parts.getLast().value;
        });
        return new CarriedValue(atStart, parts);
    }

    private void closeCells(Map<MemoryCell, CarriedValue> cells) {
        for (MemoryCell cell : reading.cells) {
            CarriedValue carried = cells.get(cell);
            if (carried == null && cell.key instanceof Expr) {
                // A grid that is first set within the loop.
                planGrew |= plan.carried.put(cell.key, Variation.POINT) == null;
            } else if (carried != null && !close(cell.key, carried, cell.value)) {
                throw plan.unrollBecause(new NotCompilableException(
                                "replaces an object in each round of a long loop", "Keep numbers instead")
                        .at(code.sourceLine(first)));
            }
        }
    }

    /** Gives a variable its value for the next round, and says whether such a value can be carried. */
    private boolean close(Object key, CarriedValue carried, @Nullable Expr next) {
        if (carried.parts.isEmpty() && carried.atStart.equals(next)) {
            return true;
        }
        List<Expr> before = numbersOf(carried.atStart);
        List<Expr> after = next == null ? null : numbersOf(next);
        if (next == null || before == null || after == null || !haveSameForm(carried.atStart, next)) {
            return false;
        }
        for (int n = 0; n < after.size(); n++) {
            Variation needed = after.get(n).variation.max(Variation.ROW);
            if (carried.parts.isEmpty() || needed.compareTo(before.get(n).variation) > 0) {
                plan.carried.merge(key, needed, Variation::max);
                planGrew = true;
            } else {
                carried.parts.get(n).setNext(after.get(n));
            }
        }
        return true;
    }

    private MethodState afterLoop(MethodState exit, PathCondition entry, boolean isOnlyExit) {
        Expr leaves = exit.path.given(entry);
        MethodState after = new MethodState(
                List.of(), entry.and(isOnlyExit ? graph.always : whenLeaving(leaves, graph.always, leaves)));
        for (Expr value : exit.slots) {
            if (value == null || !loop.equals(value.loop)) {
                after.slots.add(value);
            } else {
                after.slots.add(numbersOf(value) == null ? null : rebuilt(value, n -> whenLeaving(leaves, n, n)));
            }
        }
        return after;
    }

    /**
     * A value as it was in the round in which a point left.
     *
     * @param inLastRound the same, for a loop that all points leave in its last round
     */
    private Expr whenLeaving(Expr leaves, Expr value, Expr inLastRound) {
        Variation variation = plan.divergent ? Variation.POINT : inLastRound.variation;
        Carried kept = loop.carry(graph.constant(value.type, 0), variation);
        kept.setNext(plan.divergent ? graph.select(leaves, value, kept.value) : inLastRound);
        return loop.after(kept);
    }

    /** A number, or all the numbers in a record, in order. Null for any other object. */
    private @Nullable List<Expr> numbersOf(Expr value) {
        if (value.type != ExprType.REFERENCE) {
            return List.of(value);
        }
        List<Expr> numbers = new ArrayList<>();
        if (ObjectReader.isChoice(value)) {
            reading.countInstruction();
            List<Expr> then = numbersOf(value.input(1));
            List<Expr> otherwise = numbersOf(value.input(2));
            if (then == null || otherwise == null || !haveSameForm(value.input(1), value.input(2))) {
                return null;
            }
            for (int n = 0; n < then.size(); n++) {
                numbers.add(graph.select(value.input(0), then.get(n), otherwise.get(n)));
            }
            return numbers;
        }
        VirtualObject object = VirtualObject.of(value);
        if (object == null || !object.isImmutable()) {
            return null;
        }
        for (MemoryCell cell : object.cells) {
            List<Expr> part = numbersOf(cell.value);
            if (part == null) {
                return null;
            }
            numbers.addAll(part);
        }
        return numbers;
    }

    /** A copy of a value that has {@link #numbersOf numbers}, with each of them replaced. */
    private Expr rebuilt(Expr value, UnaryOperator<Expr> replacement) {
        return withNumbers(
                value,
                Objects.requireNonNull(numbersOf(value)).stream()
                        .map(replacement)
                        .toList()
                        .iterator());
    }

    private Expr withNumbers(Expr form, Iterator<Expr> numbers) {
        VirtualObject object = anyObjectOf(form);
        if (object == null) {
            return numbers.next();
        }
        VirtualObject copy = new VirtualObject(object.type, object.fields);
        for (MemoryCell cell : object.cells) {
            copy.cells.add(new MemoryCell(cell.key, new PathCondition(graph), withNumbers(cell.value, numbers)));
        }
        return reading.objects.reference(copy);
    }

    private static boolean haveSameForm(Expr a, Expr b) {
        VirtualObject x = anyObjectOf(a);
        VirtualObject y = anyObjectOf(b);
        if (x == null || y == null || x.type != y.type) {
            return a.type == b.type && a.type != ExprType.REFERENCE;
        }
        for (int n = 0; n < x.cells.size(); n++) {
            if (!haveSameForm(x.cells.get(n).value, y.cells.get(n).value)) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable VirtualObject anyObjectOf(Expr value) {
        return value.type == ExprType.REFERENCE && ObjectReader.isChoice(value)
                ? anyObjectOf(value.input(1))
                : VirtualObject.of(value);
    }
}
