package org.jshmem.loops.reader;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.Variation;
import org.jspecify.annotations.Nullable;

/**
 * Reads a call: as a grid's or a point's operation, as arithmetic, by inlining the program's method, or else as a call
 * that is made for each point. The result of a void method is an int that nobody uses. Null means that it only throws.
 */
final class CallReader {
    private static final int MAX_DEPTH = 40;
    private static final int MAX_RECURSION = 8;
    private static final Set<String> COORDINATES = Set.of("i", "j", "k");
    private static final Set<String> GRID_ACCESSORS = Set.of("at", "set");
    private static final Set<String> GRID_PROPERTIES = Set.of("size", "start", "end", "halo", "dimensions");
    private static final Set<Class<?>> READ_ONLY_LISTS = Set.of(
            ArrayList.class,
            List.of().getClass(),
            List.of(0).getClass(),
            Arrays.asList(0, 0).getClass());

    private final Reading reading;
    private final List<Executable> openCalls = new ArrayList<>();

    CallReader(Reading reading) {
        this.reading = reading;
    }

    /** Calls the method that the receiver's class has in place of the declared one. */
    @Nullable
    Expr dispatch(PathCondition path, Executable declared, List<Expr> arguments) {
        if (!PureMethods.mayBeOverridden(declared) || isOfGrid(declared)) {
            return call(path, declared, arguments);
        }
        return reading.objects.forEachChoice(path, arguments.getFirst(), resultType(declared), (on, receiver) -> {
            List<Expr> rest = arguments.subList(1, arguments.size());
            Expr result = dispatchOn(on, declared, receiver, rest);
            return result == null ? graph().constant(resultType(declared), 0) : result;
        });
    }

    /** Calls a constructor, or a method through {@code super}. */
    @Nullable
    Expr callWithoutDispatch(PathCondition path, Executable method, List<Expr> arguments) {
        if (reading.plan.called.contains(method) && PureMethods.mayBeOverridden(method)) {
            // A call for each point would reach the method that overrides it.
            throw new NotCompilableException(
                    "calls " + ProgramClasses.describe(method) + " through super", "Move its code to a static method");
        }
        return call(path, method, arguments);
    }

    private @Nullable Expr call(PathCondition path, Executable method, List<Expr> arguments) {
        Class<?> owner = method.getDeclaringClass();
        if (!Modifier.isStatic(method.getModifiers())) {
            reading.failIf(path, reading.objects.isSame(arguments.getFirst(), graph().nullReference));
        }
        if (owner == reading.form.method().getParameterTypes()[0] && COORDINATES.contains(method.getName())) {
            requireOwnPoint(arguments.getFirst());
            return reading.grids.coordinate(path, method.getName().charAt(0) - 'i');
        }
        if (owner.getName().equals("REPL.$Cancel$")) {
            // JShell puts this check for Ctrl-C into every method that it runs in its own JVM.
            return graph().integer(0);
        }
        if (isOfGrid(method)) {
            return onGrid(path, method, arguments);
        }
        if (ProgramClasses.isOfJdk(owner)) {
            return onJdk(path, method, arguments);
        }
        return reading.plan.called.contains(method)
                ? perPoint(path, ProgramClasses.accessible((Method) method), resultType(method), arguments)
                : inline(path, method, arguments);
    }

    /** Calls the one of the {@link ScalarRoutines} that has this name, and takes these arguments. */
    Expr routine(PathCondition path, String name, List<Expr> arguments) {
        for (Method method : ScalarRoutines.class.getDeclaredMethods()) {
            if (method.getName().equals(name)
                    && ExprType.of(method.getParameterTypes()[0]) == arguments.getFirst().type) {
                return perPoint(path, ProgramClasses.accessible(method), resultType(method), arguments);
            }
        }
        throw new IllegalArgumentException(name);
    }

    /** Calls a method, or reads a field, for each point on the path; or once, if that is the same for all. */
    Expr perPoint(PathCondition path, Member member, ExprType type, List<Expr> arguments) {
        List<Expr> inputs = new ArrayList<>();
        // The program's own method might never return from arguments that no point gives it.
        boolean mayCallOnce =
                !reading.plan.called.contains(member) && arguments.stream().noneMatch(Expr::varies);
        inputs.add(graph().buffered(mayCallOnce ? path.uniform : path.exact));
        for (Expr argument : arguments) {
            boolean isMadeByBody =
                    argument.operator == Operator.VIRTUAL || (ObjectReader.isChoice(argument) && argument.varies());
            if (argument.type == ExprType.REFERENCE && isMadeByBody) {
                throw new NotCompilableException(
                        "gives " + ProgramClasses.describe(member) + " an object that it has made or chosen",
                        "Give it only numbers");
            }
            inputs.add(argument.type == ExprType.REFERENCE ? argument : graph().buffered(argument));
        }
        Expr call = graph().node(Operator.CALL, type, Variation.RUN, member, inputs.toArray(new Expr[0]));
        if (!PureMethods.neverThrows(member)) {
            reading.addEffect(call);
        }
        return call;
    }

    private @Nullable Expr dispatchOn(PathCondition path, Executable declared, Expr receiver, List<Expr> rest) {
        VirtualObject made = VirtualObject.of(receiver);
        Object object = made == null && receiver.isFixedInRun() ? reading.current.object(receiver) : null;
        if (made == null && !receiver.isFixedInRun()) {
            throw new NotCompilableException(
                    "calls " + ProgramClasses.describe(declared) + " on objects that differ from point to point",
                    "Make that method final");
        }
        if (made == null && object == null) {
            reading.fix(reading.objects.isSame(receiver, graph().nullReference));
            return null;
        }
        Class<?> type =
                made != null ? made.type : Objects.requireNonNull(object).getClass();
        if (made == null) {
            reading.guards.add(graph().node(Operator.HAS_CLASS, ExprType.CONDITION, Variation.RUN, type, receiver));
        }
        List<Expr> arguments = new ArrayList<>(List.of(receiver));
        arguments.addAll(rest);
        if (READ_ONLY_LISTS.contains(type) && declared.getName().matches("get|size")) {
            return perPoint(path, declared, resultType(declared), arguments);
        }
        if (READ_ONLY_LISTS.contains(type) && declared.getName().equals("iterator")) {
            return inline(path, ListCursor.OVER, arguments);
        }
        if (object == null || !type.isHidden() || !Modifier.isAbstract(declared.getModifiers())) {
            return call(
                    path,
                    ProgramClasses.method(type, declared.getName(), ProgramClasses.descriptor(declared)),
                    arguments);
        }
        return callLambda(path, LambdaTarget.of(object), declared, arguments);
    }

    private @Nullable Expr callLambda(PathCondition path, LambdaTarget target, Executable declared, List<Expr> given) {
        List<Expr> arguments = new ArrayList<>();
        target.captured().forEach(field -> arguments.add(reading.objects.getField(path, given.getFirst(), field)));
        arguments.addAll(given.subList(1, given.size()));
        Class<?>[] parameters = target.method().getParameterTypes();
        for (int n = 0, at = arguments.size() - parameters.length; n < parameters.length; n++, at++) {
            arguments.set(at, adapt(arguments.get(at), parameters[n]));
        }
        Expr result = target.dispatched()
                ? dispatch(path, target.method(), arguments)
                : callWithoutDispatch(path, target.method(), arguments);
        Class<?> wanted = ((Method) declared).getReturnType();
        return result == null ? null : wanted == void.class ? graph().integer(0) : adapt(result, wanted);
    }

    /** A method reference may widen a number, or box it. */
    private Expr adapt(Expr value, Class<?> type) {
        if ((value.type == ExprType.REFERENCE) == type.isPrimitive()) {
            throw new NotCompilableException("calls a method reference that boxes a number", "Write it as a lambda");
        }
        return value.type == ExprType.of(type) ? value : reading.math.convert(value, type);
    }

    private @Nullable Expr inline(PathCondition path, Executable method, List<Expr> arguments) {
        openCalls.add(method);
        try {
            if (openCalls.size() > MAX_DEPTH
                    || openCalls.stream().filter(method::equals).count() > MAX_RECURSION) {
                throw new NotCompilableException(
                        "recurses in " + ProgramClasses.describe(method), "Let that take and give only numbers");
            }
            return new MethodReader(reading, reading.classes.code(method)).read(path, arguments);
        } catch (NotCompilableException e) {
            if (new PureMethods(reading.classes).isFunctionOfNumbers(method) && reading.plan.called.add(method)) {
                throw new ReadingPlan.ReadAgain();
            }
            throw e;
        } finally {
            openCalls.removeLast();
        }
    }

    private Expr onGrid(PathCondition path, Executable method, List<Expr> arguments) {
        Expr grid = arguments.getFirst();
        if (GRID_PROPERTIES.contains(method.getName())) {
            Expr property = perPoint(path, method, ExprType.INT, arguments);
            return method.getName().equals("dimensions") && property.isFixedInRun() ? reading.fix(property) : property;
        }
        if (!GRID_ACCESSORS.contains(method.getName())) {
            throw new NotCompilableException(
                    "calls " + ProgramClasses.describe(method), "A body reaches grids only through at and set");
        }
        requireOwnPoint(arguments.get(1));
        if (method.getName().equals("at")) {
            return reading.grids.at(path, grid, resultType(method), arguments.subList(2, arguments.size()));
        }
        for (Method getter : method.getDeclaringClass().getDeclaredMethods()) {
            if (getter.getName().equals("at") && getter.getParameterCount() == 1) {
                reading.grids.set(path, grid, resultType(getter), arguments.get(2));
            }
        }
        return graph().integer(0);
    }

    private Expr onJdk(PathCondition path, Executable method, List<Expr> arguments) {
        Class<?> owner = method.getDeclaringClass();
        if (!(method instanceof Method) && (owner == Object.class || owner == Record.class)) {
            return graph().integer(0);
        }
        if (owner == Objects.class && method.getName().equals("requireNonNull")) {
            reading.failIf(path, reading.objects.isSame(arguments.getFirst(), graph().nullReference));
            return arguments.getFirst();
        }
        if (owner == Enum.class && method.getName().equals("equals")) {
            return reading.math.asInt(reading.objects.isSame(arguments.getFirst(), arguments.getLast()));
        }
        if (owner == Enum.class && method.getName().equals("ordinal")) {
            return reading.objects.forEachChoice(
                    path,
                    arguments.getFirst(),
                    ExprType.INT,
                    (on, one) -> perPoint(on, method, ExprType.INT, List.of(one)));
        }
        if (!(method instanceof Method function) || !PureMethods.isPureInJdk(function)) {
            throw new NotCompilableException(
                    "calls " + ProgramClasses.describe(method) + ", which may depend on the order of the points",
                    "Make that call outside the loop, or set a grid instead");
        }
        Expr vectorised = Modifier.isStatic(method.getModifiers()) ? reading.math.function(function, arguments) : null;
        return vectorised != null ? vectorised : perPoint(path, function, resultType(method), arguments);
    }

    /** A body cannot make a point, so any that is no {@link VirtualObject} has been kept from another loop. */
    private static void requireOwnPoint(Expr point) {
        if (VirtualObject.of(point) == null) {
            throw new NotCompilableException("uses a point other than its own", "Use only the body's parameter");
        }
    }

    private boolean isOfGrid(Executable method) {
        return reading.form.gridClass().isAssignableFrom(method.getDeclaringClass());
    }

    private static ExprType resultType(Executable method) {
        return method instanceof Method m ? ExprType.of(m.getReturnType()) : ExprType.INT;
    }

    private ExprGraph graph() {
        return reading.graph;
    }
}
