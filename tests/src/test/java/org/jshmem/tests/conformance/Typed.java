package org.jshmem.tests.conformance;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jshmem.SymmetricArray;

/** A symmetric array whose methods are called by name, so that one test serves every type and overload. */
record Typed(TestedType type, SymmetricArray array) {
    /** Every method that has returned normally, for {@link SurfaceTest}. */
    static final Set<Method> CALLED = ConcurrentHashMap.newKeySet();

    private static final Map<Class<?>, Map<String, List<Method>>> BY_NAME = new ConcurrentHashMap<>();

    /** The public methods of an array class, but for Object's. */
    static List<Method> methods(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .toList();
    }

    /** Calls the overload that the arguments fit. A number fits any primitive, and a Typed stands for its array. */
    Object call(String name, Object... arguments) {
        Map<String, List<Method>> byName = BY_NAME.computeIfAbsent(
                array.getClass(), type -> methods(type).stream().collect(Collectors.groupingBy(Method::getName)));
        for (Method method : byName.get(name)) {
            Class<?>[] parameters = method.getParameterTypes();
            if (parameters.length == arguments.length
                    && IntStream.range(0, arguments.length).allMatch(i -> fits(parameters[i], arguments[i]))) {
                return call(method, arguments);
            }
        }
        throw new AssertionError("no " + name + " of a " + array + " takes " + Arrays.toString(arguments));
    }

    Object call(Method method, Object[] arguments) {
        Class<?>[] parameters = method.getParameterTypes();
        Object[] converted = new Object[arguments.length];
        Arrays.setAll(converted, i -> convert(parameters[i], arguments[i]));
        try {
            Object result = method.invoke(array, converted);
            CALLED.add(method);
            return result;
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new RuntimeException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method + " is not accessible", e);
        }
    }

    long number(String name, Object... arguments) {
        return ((Number) call(name, arguments)).longValue();
    }

    /** Calls a method that returns another array of this type. */
    Typed derive(String name, Object... arguments) {
        return new Typed(type, (SymmetricArray) call(name, arguments));
    }

    /** Sets this PE's first elements. */
    Typed set(long... values) {
        call("setLocal", 0, type.array(values), 0, values.length);
        return this;
    }

    /** This PE's elements. */
    long[] local() {
        Object copy = type.array(new long[(int) array.length()]);
        call("getLocal", 0, copy, 0, array.length());
        return TestedType.longs(copy);
    }

    /** The array as collectives take it. The compiler cannot know the type here; the library checks it again. */
    @SuppressWarnings("unchecked")
    SymmetricArray.Of<Number> of() {
        return (SymmetricArray.Of<Number>) array;
    }

    /** The elements of a Java array, or this PE's elements of a Typed. */
    static long[] contents(Object local) {
        return local instanceof Typed typed ? typed.local() : TestedType.longs(local);
    }

    private static boolean fits(Class<?> parameter, Object argument) {
        return parameter.isPrimitive()
                ? argument instanceof Number
                : parameter.isInstance(argument instanceof Typed typed ? typed.array : argument);
    }

    private static Object convert(Class<?> parameter, Object argument) {
        return switch (argument) {
            case null -> null;
            case Number number -> TestedType.box(parameter, number.longValue());
            case Typed typed -> typed.array;
            default -> argument;
        };
    }
}
