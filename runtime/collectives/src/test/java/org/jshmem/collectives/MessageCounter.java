package org.jshmem.collectives;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Spml;
import org.jshmem.spml.TrafficClass;

/** Counts one PE's messages. Each ends in a store to a counter, and a post has its address before that. */
public final class MessageCounter implements Interposer, SettingGroup {
    static final String ENABLE = "coll_test_count_messages=true";
    private static final Setting<Boolean> ENABLED = Setting.flag("coll_test_count_messages", false, "For tests.");

    static final class Counts implements Interposer.OpenInterposer {
        private final Set<Integer> targets = new HashSet<>();
        private int messages;
        private int flushes;

        /** The world ranks of all that were sent a message so far. */
        Set<Integer> targets() {
            return targets;
        }

        int takeMessages() {
            int taken = messages;
            messages = 0;
            return taken;
        }

        int takeFlushes() {
            int taken = flushes;
            flushes = 0;
            return taken;
        }

        @Override
        public Endpoint wrap(Endpoint inner, TrafficClass traffic) {
            Class<?>[] type = {Endpoint.class};
            return (Endpoint) Proxy.newProxyInstance(getClass().getClassLoader(), type, (_, method, arguments) -> {
                switch (method.getName()) {
                    // Inboxes start on multiples of 128, and a posted address is their fourth word.
                    case "store" -> {
                        messages += (long) arguments[1] % 128 == 24 ? 0 : 1;
                        targets.add((int) arguments[0]);
                    }
                    case "flush" -> flushes++;
                    default -> {}
                }
                try {
                    return method.invoke(inner, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        }

        @Override
        public void close() {}
    }

    static Counts of(Spml spml) {
        return (Counts) spml.interposers().getFirst();
    }

    @Override
    public String name() {
        return "counter";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(ENABLED) ? 1 : -1;
    }

    @Override
    public OpenInterposer open(PeEnvironment me, List<String> transports) {
        return new Counts();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(ENABLED);
    }
}
