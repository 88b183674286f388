package org.jshmem.mca.jvm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Handles the operating system's signals, which are named as in "USR1". It uses reflection because javac's warning
 * about sun.misc.Signal cannot be suppressed. A signal that this JVM cannot handle keeps its usual effect.
 */
public final class ProcessSignals {
    private static final String SIGNAL = "sun.misc.Signal";
    private static final String HANDLER = "sun.misc.SignalHandler";

    /** Gives a signal its earlier handler back. */
    public interface IgnoredSignal extends AutoCloseable {
        @Override
        void close();
    }

    private ProcessSignals() {}

    /** Runs the action at each signal, and then the program's own handler if it had one. Returns whether it could. */
    public static boolean handle(String name, Runnable action) {
        CompletableFuture<@Nullable Object> replaced = new CompletableFuture<>();
        Object earlier = install(name, asHandler(signal -> {
            action.run();
            runIfProgramsOwn(replaced.join(), signal);
        }));
        replaced.complete(earlier);
        return earlier != null;
    }

    /** Ignores a signal until the result is closed. A process that is started meanwhile goes on ignoring it. */
    public static IgnoredSignal ignore(String name) {
        try {
            Object earlier =
                    install(name, Class.forName(HANDLER).getField("SIG_IGN").get(null));
            return () -> {
                var _ = install(name, earlier);
            };
        } catch (ReflectiveOperationException _) {
            return () -> {};
        }
    }

    /** Returns the handler that was replaced, or null if there is no new one or it was refused. */
    private static @Nullable Object install(String name, @Nullable Object handler) {
        try {
            Class<?> signal = Class.forName(SIGNAL);
            return handler == null
                    ? null
                    : signal.getMethod("handle", signal, Class.forName(HANDLER))
                            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }

    /** Every PE does this as it starts, and a lambda is much quicker to make than the JVM's first proxy. */
    private static @Nullable Object asHandler(Consumer<Object> action) {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodType onSignal = methodType(void.class, Class.forName(SIGNAL));
            return LambdaMetafactory.metafactory(
                            lookup,
                            "handle",
                            methodType(Class.forName(HANDLER), Consumer.class),
                            onSignal,
                            lookup.findVirtual(Consumer.class, "accept", methodType(void.class, Object.class)),
                            onSignal)
                    .getTarget()
                    .invoke(action);
        } catch (Throwable _) {
            return null;
        }
    }

    /** The JDK's own handlers stand for "end the process" and "ignore". */
    private static void runIfProgramsOwn(@Nullable Object handler, Object signal) {
        if (handler != null
                && !handler.getClass().getModule().equals(signal.getClass().getModule())) {
            try {
                var _ = Class.forName(HANDLER)
                        .getMethod("handle", signal.getClass())
                        .invoke(handler, signal);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("the program's handler of " + signal + " failed", e.getCause());
            }
        }
    }
}
