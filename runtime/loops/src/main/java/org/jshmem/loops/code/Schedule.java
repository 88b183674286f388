package org.jshmem.loops.code;

import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jshmem.loops.code.PlannedStep.PlannedPerPoint;
import org.jshmem.loops.code.PlannedStep.PlannedRounds;
import org.jshmem.loops.code.PlannedStep.PlannedScalars;
import org.jshmem.loops.code.PlannedStep.PlannedStage;
import org.jshmem.loops.graph.BodyGraph;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.RolledLoop;
import org.jshmem.loops.graph.RolledLoop.Carried;
import org.jshmem.loops.reader.PureMethods;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a graph's expressions are computed.
 *
 * <p>What is fixed in a run is computed once. The rest falls into phases, each of which has single values, then vector
 * stages, and then the steps that no vector loop can hold: calls, checks and rolled loops. All stores come
 * last, so a block that fails a check has changed nothing.
 */
public final class Schedule {
    /** The JIT's time for a method grows faster than its length, and it gives up at some hundreds of operations. */
    private static final int STAGE_OPERATIONS = 160;

    private static final int STORE_OPERATIONS = 4;

    final int slots;
    final List<Expr> guards;
    final @Nullable Expr result;

    /** The guards with all that they need, in order. */
    final List<Expr> forGuards = new ArrayList<>();

    /** All else that is fixed in a run, in order. */
    final List<Expr> forRun = new ArrayList<>();

    /** The arrays of the grids that the stages use. */
    final Expr[] gridArrays;

    final List<PlannedStep> steps;
    final BufferLayout buffers = new BufferLayout();

    /** How many vector operations all stages have. */
    int operations;

    private final Set<Expr> live = new LinkedHashSet<>();
    private final Map<RolledLoop, Set<Carried>> variables = new HashMap<>();

    public Schedule(BodyGraph graph) {
        this.slots = graph.size();
        this.guards = graph.guards();
        this.result = graph.result();
        guards.forEach(this::markLive);
        forGuards.addAll(live);

        List<Expr> roots = new ArrayList<>(graph.effects());
        if (result != null) {
            roots.add(result);
        }
        roots.addAll(graph.stores());
        roots.forEach(this::markLive);
        live.stream().skip(forGuards.size()).filter(Expr::isFixedInRun).forEach(forRun::add);
        gridArrays = live.stream()
                .filter(value -> value.operator == Operator.LOAD || value.operator == Operator.STORE)
                .map(access -> access.input(0))
                .distinct()
                .toArray(Expr[]::new);
        steps = plan(null, roots);
    }

    /** Whether a stage loads it afresh wherever it is used. */
    static boolean isLoadedByEachStage(Expr value) {
        return value.varies() && (value.operator == Operator.LOAD || value.operator == Operator.COORDINATE);
    }

    int[] objectSlots() {
        return live.stream()
                .filter(value -> value.type == ExprType.REFERENCE)
                .mapToInt(value -> value.id)
                .toArray();
    }

    /** Whether a block may have only one row. */
    boolean dependsOnRow() {
        return live.stream().anyMatch(v -> v.operator == Operator.COORDINATE && v.detail(Integer.class) == 1);
    }

    /** Whether the body may throw although all checks before a run have passed. */
    boolean mayFailInRun() {
        return live.stream().anyMatch(value -> !value.isFixedInRun() && mayFail(value));
    }

    private static boolean mayFail(Expr value) {
        return switch (value.operator) {
            case FAIL_IF, ELEMENT_AT_COLUMN -> true;
            case CALL -> !PureMethods.neverThrows(value.detail(Member.class));
            default -> false;
        };
    }

    /** Adds an expression after its inputs. */
    private void markLive(Expr value) {
        value.addInOrder(live, next -> next.inputs, this::markRoundsLive);
    }

    private void markRoundsLive(Expr value) {
        if (value.operator == Operator.LOOP) {
            RolledLoop loop = value.detail(RolledLoop.class);
            loop.effects.forEach(this::markLive);
            markLive(loop.continues());
        } else if (value.operator == Operator.CARRIED || value.operator == Operator.AFTER_LOOP) {
            Carried variable = value.detail(Carried.class);
            if (variablesOf(Objects.requireNonNull(variable.value.loop)).add(variable)) {
                markLive(variable.first);
                markLive(variable.next());
            }
        }
    }

    private List<PlannedStep> plan(@Nullable RolledLoop scope, List<Expr> roots) {
        Set<Expr> seen = new LinkedHashSet<>();
        roots.forEach(root -> order(scope, root, seen));
        List<Expr> order = seen.stream()
                .filter(v -> Objects.equals(v.loop, scope) && !v.isFixedInRun())
                .toList();
        List<List<Expr>> phases = phases(order);

        List<PlannedStep> planned = new ArrayList<>();
        for (List<Expr> phase : phases) {
            List<Expr> scalars = phase.stream().filter(value -> !value.varies()).toList();
            if (!scalars.isEmpty()) {
                planned.add(new PlannedScalars(scalars));
            }
            cutIntoStages(phase.stream().filter(Schedule::isVectorOperation).toList(), planned);
            for (Expr value : phase) {
                if (value.operator == Operator.LOOP) {
                    RolledLoop loop = value.detail(RolledLoop.class);
                    planned.add(new PlannedRounds(loop, List.copyOf(variablesOf(loop)), plan(loop, rootsOf(loop))));
                } else if (endsPhase(value)) {
                    planned.add(new PlannedPerPoint(value));
                }
                if (value.operator == Operator.CALL || value.operator == Operator.ELEMENT_AT_COLUMN) {
                    addBuffer(value);
                }
            }
        }
        return planned;
    }

    /** Adds an expression after all that it needs. Of those from outside the scope it adds only the first ones met. */
    private void order(@Nullable RolledLoop scope, Expr value, Set<Expr> seen) {
        value.addInOrder(seen, next -> Objects.equals(next.loop, scope) ? needs(next) : List.of(), _ -> {});
    }

    /** An expression's inputs. Those of a loop are all that its rounds use from outside it. */
    private List<Expr> needs(Expr value) {
        if (value.operator != Operator.LOOP) {
            return value.inputs;
        }
        RolledLoop loop = value.detail(RolledLoop.class);
        Set<Expr> used = new LinkedHashSet<>();
        rootsOf(loop).forEach(root -> order(loop, root, used));
        used.removeIf(inside -> loop.equals(inside.loop));
        variablesOf(loop).forEach(variable -> used.add(variable.first));
        return List.copyOf(used);
    }

    /** A step that ends a phase comes as early as it can, and a vector operation as late, where it is used. */
    private List<List<Expr>> phases(List<Expr> order) {
        Map<Expr, Integer> phaseOf = new HashMap<>();
        int last = 0;
        int lastCheck = 0;
        for (Expr value : order) {
            int phase = 0;
            for (Expr needed : needs(value)) {
                Integer before = phaseOf.get(needed);
                phase = Math.max(phase, before == null ? 0 : endsPhase(needed) ? before + 1 : before);
            }
            // A loop or a method might never end at a point that has thrown before it.
            if (value.operator == Operator.LOOP
                    || (value.operator == Operator.CALL && PureMethods.mayNeverReturn(value.detail(Member.class)))) {
                phase = Math.max(phase, lastCheck);
            }
            lastCheck = mayFail(value) || value.operator == Operator.LOOP ? Math.max(lastCheck, phase) : lastCheck;
            phaseOf.put(value, phase);
            last = Math.max(last, endsPhase(value) ? phase + 1 : phase);
        }
        List<List<Expr>> phases = new ArrayList<>();
        while (phases.size() <= last) {
            phases.add(new ArrayList<>());
        }
        Map<Expr, Integer> firstUse = new HashMap<>();
        for (Expr value : order.reversed()) {
            int phase = isVectorOperation(value) ? firstUse.getOrDefault(value, last) : phaseOf.getOrDefault(value, 0);
            needs(value).forEach(needed -> firstUse.merge(needed, phase, Math::min));
            phases.get(phase).add(value);
        }
        return phases.stream().map(List::reversed).toList();
    }

    private void cutIntoStages(List<Expr> phase, List<PlannedStep> planned) {
        List<Expr> stores =
                phase.stream().filter(v -> v.operator == Operator.STORE).toList();
        int total = operationsIn(phase);
        int limit = total <= STAGE_OPERATIONS ? total : total / Math.ceilDiv(total, STAGE_OPERATIONS - 20) + 20;
        List<Expr> stage = new ArrayList<>();
        for (Expr value : phase) {
            if (value.operator != Operator.STORE) {
                stage.add(value);
            }
            if (operationsIn(stage) > limit) {
                addStage(stage, planned);
            }
        }
        if (stores.size() > BodyGraph.STORES_PER_STAGE
                || operationsIn(stage) + STORE_OPERATIONS * stores.size() > 1.5 * STAGE_OPERATIONS) {
            addStage(stage, planned);
        }
        for (int n = 0; n < stores.size(); n++) {
            if (n > 0 && n % BodyGraph.STORES_PER_STAGE == 0) {
                addStage(stage, planned);
            }
            stage.add(stores.get(n));
        }
        addStage(stage, planned);
    }

    private void addStage(List<Expr> members, List<PlannedStep> planned) {
        Set<Expr> own = new HashSet<>(members);
        for (Expr member : members) {
            if (member.operator == Operator.COPY) {
                addBuffer(member);
            }
            member.inputs.stream()
                    .filter(input -> !own.contains(input) && !isLoadedByEachStage(input))
                    .forEach(this::addBuffer);
        }
        if (!members.isEmpty()) {
            operations += operationsIn(members);
            planned.add(new PlannedStage(List.copyOf(members)));
            members.clear();
        }
    }

    private void addBuffer(Expr value) {
        if (value.varies()) {
            buffers.add(value);
        }
    }

    /** Counts the loads and broadcasts too. */
    static int operationsIn(List<Expr> members) {
        Set<Expr> all = new HashSet<>(members);
        int more = 0;
        for (Expr member : members) {
            more += member.operator == Operator.EXTREMES ? ExtremesWriter.OPERATIONS : 0;
            all.addAll(member.operator == Operator.STORE ? List.of(member.inputs.getLast()) : member.inputs);
        }
        return all.size() + more;
    }

    private List<Expr> rootsOf(RolledLoop loop) {
        List<Expr> roots = new ArrayList<>(loop.effects);
        roots.add(loop.continues());
        variablesOf(loop).forEach(variable -> roots.add(variable.next()));
        return roots;
    }

    private Set<Carried> variablesOf(RolledLoop loop) {
        return variables.computeIfAbsent(loop, _ -> new LinkedHashSet<>());
    }

    private static boolean isVectorOperation(Expr value) {
        return value.varies()
                && (value.operator.isArithmetic()
                        || value.operator == Operator.COPY
                        || value.operator == Operator.EXTREMES
                        || value.operator == Operator.STORE);
    }

    private static boolean endsPhase(Expr value) {
        return value.varies()
                && switch (value.operator) {
                    case CALL, ELEMENT_AT_COLUMN, FAIL_IF, LOOP -> true;
                    default -> false;
                };
    }
}
