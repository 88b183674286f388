package org.jshmem.loops.reader;

import static org.jshmem.loops.graph.ExprType.INT;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.List;
import org.jshmem.loops.LoopForm;
import org.jshmem.loops.LoopResult;
import org.jshmem.loops.graph.BodyGraph;
import org.jshmem.loops.graph.Expr;
import org.jshmem.loops.graph.ExprGraph;
import org.jshmem.loops.graph.ExprType;
import org.jshmem.loops.graph.Operator;
import org.jshmem.loops.graph.Variation;

/** Reads a loop's body into a graph. */
public final class BodyReader {
    private static final int MAX_READINGS = 300;

    private BodyReader() {}

    /**
     * Reads the body that {@link Operator#BODY} stands for among the current values.
     *
     * @throws NotCompilableException if it does something that a graph cannot express
     */
    public static BodyGraph read(LoopForm form, CurrentValues current, FixedBounds fixedBounds) {
        // One graph serves all readings, so that the plan can name grids by their expressions.
        ExprGraph graph = new ExprGraph();
        ProgramClasses classes = new ProgramClasses();
        ReadingPlan plan = new ReadingPlan();
        for (int readings = 0; readings < MAX_READINGS; readings++) {
            try {
                return readOnce(new Reading(graph, form, current, classes, plan, fixedBounds));
            } catch (ReadingPlan.ReadAgain _) {
                // The plan has grown.
            } catch (LinkageError | TypeNotPresentException e) {
                throw new NotCompilableException(
                        "names a class that cannot be loaded or initialised: " + e,
                        "Add that class to the program, or mend it");
            }
        }
        throw new NotCompilableException("has too many long loops", "Split it into several loops");
    }

    /** Where the body's code starts, such as {@code Heat.java:12}; or its class, if the code cannot be read. */
    public static String sourceLine(Object body, Method called) {
        Class<?> type = body.getClass();
        try {
            Executable method = type.isHidden()
                    ? LambdaTarget.of(body).method()
                    : ProgramClasses.method(type, called.getName(), ProgramClasses.descriptor(called));
            return new ProgramClasses().code(method).sourceLine(0);
        } catch (NotCompilableException | LinkageError | TypeNotPresentException _) {
            return type.getNestHost().getName();
        }
    }

    private static BodyGraph readOnce(Reading reading) {
        ExprGraph graph = reading.graph;
        Method method = reading.form.method();
        Expr inLoop = reading.form.coloured() ? hasColour(reading) : graph.always;
        Expr body = graph.node(Operator.BODY, ExprType.REFERENCE, Variation.RUN, null);
        Expr point = reading.objects.opaque(method.getParameterTypes()[0]);
        Expr result = reading.calls.dispatch(new PathCondition(graph).and(inLoop), method, List.of(body, point));
        if (result != null && reading.form.result() != LoopResult.NONE) {
            Expr neutral = graph.node(Operator.NEUTRAL_RESULT, ExprType.DOUBLE, Variation.RUN, null);
            Expr value = graph.select(inLoop, result, neutral);
            result = reading.form.result() == LoopResult.EACH
                    ? graph.node(Operator.COPY, ExprType.DOUBLE, Variation.POINT, null, value)
                    : graph.node(Operator.EXTREMES, ExprType.DOUBLE, Variation.POINT, null, value, neutral);
        } else {
            result = null;
        }
        List<Expr> stores = reading.grids.stores();
        return new BodyGraph(
                graph.size(),
                List.copyOf(reading.guards),
                List.copyOf(reading.effects),
                stores,
                result,
                reading.guardsNumbers);
    }

    private static Expr hasColour(Reading reading) {
        ExprGraph graph = reading.graph;
        Expr sum = graph.node(Operator.COLOUR, INT, Variation.RUN, null);
        for (int dimension = 0; dimension < reading.form.dimensions(); dimension++) {
            sum = graph.apply(Operator.ADD, sum, reading.grids.coordinate(new PathCondition(graph), dimension));
        }
        return graph.compare(Operator.EQ, graph.apply(Operator.AND, sum, graph.integer(1)), graph.integer(0));
    }
}
