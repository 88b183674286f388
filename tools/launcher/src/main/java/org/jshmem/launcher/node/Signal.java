package org.jshmem.launcher.node;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;

/** The signals that the launcher passes on to the PEs. */
public enum Signal {
    HUP(1),
    INT(2),
    TERM(15),
    /** Schedulers send it as a warning. The job goes on if the program handles it, as Checkpoint.due does. */
    USR1(0);

    private static final String HANDLER = "sun.misc.SignalHandler";

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    public boolean endsTheJob() {
        return this != USR1;
    }

    /** What a shell reports for a command that this signal ended. */
    public int status() {
        return 128 + number;
    }

    /**
     * Takes these signals over from the JVM, whose shutdown hooks cannot tell them apart. It is done by reflection
     * because javac's warning about sun.misc.Signal cannot be suppressed.
     */
    public static void handle(List<Signal> signals, Consumer<Signal> handler) {
        try {
            Class<?> handlerType = Class.forName(HANDLER);
            for (Signal signal : signals) {
                InvocationHandler call = (_, _, _) -> {
                    handler.accept(signal);
                    return null;
                };
                install(signal.name(), Proxy.newProxyInstance(null, new Class<?>[] {handlerType}, call));
            }
        } catch (ReflectiveOperationException e) {
            // Under -Xrs, a signal just ends the launcher, and the workspace's guard ends the PEs.
        }
    }

    static void ignore(String name) {
        try {
            install(name, Class.forName(HANDLER).getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException e) {
            // The signal keeps its usual effect.
        }
    }

    private static void install(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signalType = Class.forName("sun.misc.Signal");
        signalType
                .getMethod("handle", signalType, Class.forName(HANDLER))
                .invoke(null, signalType.getConstructor(String.class).newInstance(name), handler);
    }
}
