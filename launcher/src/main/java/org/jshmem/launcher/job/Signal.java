package org.jshmem.launcher.job;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** The signals that the launcher passes on to the PEs. */
enum Signal {
    HUP(1),
    INT(2),
    TERM(15),
    /** Schedulers send it as a warning. The job goes on if the program handles it. */
    USR1(0);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    boolean endsTheJob() {
        return this != USR1;
    }

    /** What a shell reports for a command that this signal ended. */
    int status() {
        return 128 + number;
    }

    /**
     * Takes these signals over from the JVM, whose shutdown hooks cannot tell them apart. It is done by reflection
     * because javac's warning about sun.misc.Signal cannot be suppressed.
     */
    static void handleAll(Consumer<Signal> handler) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            for (Signal signal : values()) {
                InvocationHandler call = (_, _, _) -> {
                    handler.accept(signal);
                    return null;
                };
                signalType
                        .getMethod("handle", signalType, handlerType)
                        .invoke(
                                null,
                                signalType.getConstructor(String.class).newInstance(signal.name()),
                                Proxy.newProxyInstance(null, new Class<?>[] {handlerType}, call));
            }
        } catch (ReflectiveOperationException e) {
            // Under -Xrs, a signal just ends the launcher, and the workspace's guard ends the PEs.
        }
    }
}
