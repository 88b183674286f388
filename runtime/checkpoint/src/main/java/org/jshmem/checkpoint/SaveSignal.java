package org.jshmem.checkpoint;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.mca.errors.Log;
import org.jspecify.annotations.Nullable;

/** Counts the times that this JVM has had SIGUSR1. All its PEs see the one count. */
public final class SaveSignal {
    private static final AtomicLong RECEIVED = new AtomicLong();

    private static volatile boolean listening;

    /** The program's own handler, if it had one, which still runs. */
    private static volatile @Nullable Object earlierHandler;

    private SaveSignal() {}

    public static long count() {
        return RECEIVED.get();
    }

    /** From here on the signal is counted, and does not end the JVM. */
    public static void listen() {
        if (!listening) {
            install();
        }
    }

    /** It uses reflection because javac's warning about sun.misc.Signal cannot be suppressed. */
    private static synchronized void install() {
        if (listening) {
            return;
        }
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            InvocationHandler onSignal = (_, method, arguments) -> {
                RECEIVED.incrementAndGet();
                Object earlier = earlierHandler;
                return earlier == null ? null : method.invoke(earlier, arguments);
            };
            Object earlier = signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("USR1"),
                            Proxy.newProxyInstance(null, new Class<?>[] {handler}, onSignal));
            // The JDK's own stand for "end the process" and "ignore".
            earlierHandler = earlier.getClass().getModule().equals(signal.getModule()) ? null : earlier;
        } catch (ReflectiveOperationException e) {
            Log.warn("SIGUSR1 cannot ask for a checkpoint in this JVM: " + Objects.requireNonNullElse(e.getCause(), e));
        }
        listening = true;
    }
}
