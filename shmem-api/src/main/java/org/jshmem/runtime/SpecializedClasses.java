package org.jshmem.runtime;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.Mailbox;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.mailbox.LocalMailbox;
import org.jshmem.mailbox.MessageDispatcher;
import org.jshmem.mca.jvm.HiddenClasses;
import org.jshmem.values.ValueType;

/**
 * Makes mailboxes from hidden copies of two templates. In each copy the codec is a constant, and the JIT's profile sees
 * one handler, so both are inlined and a record of primitives is never allocated, however many types a program uses.
 */
public final class SpecializedClasses {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private static final ClassValue<Class<?>> MAILBOXES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> message) {
            return HiddenClasses.copy(LOOKUP, TypedMailbox.class, ValueType.of(message));
        }
    };

    private static final ClassValue<Map<ValueType<?>, Class<?>>> DISPATCHERS = new ClassValue<>() {
        @Override
        protected Map<ValueType<?>, Class<?>> computeValue(Class<?> handler) {
            return new ConcurrentHashMap<>();
        }
    };

    private SpecializedClasses() {}

    /** Collective on the group. The number counts the group's mailboxes, from 1. */
    @SuppressWarnings("unchecked")
    public static <M> Mailbox<M> newMailbox(PeRuntime pe, CollectiveGroup group, Class<M> message, int number) {
        ValueType<M> type = ValueType.of(Checks.notNull("type", message));
        Class<?> copy = MAILBOXES.get(message);
        return (Mailbox<M>) pe.mailboxes.create(group, ValueCollective.subject(type), number, parts ->
                (LocalMailbox) HiddenClasses.newInstance(LOOKUP, copy, parts));
    }

    static MessageDispatcher newDispatcher(ValueType<?> type, Mailbox.Handler<?> handler) {
        Class<?> copy = DISPATCHERS
                .get(handler.getClass())
                .computeIfAbsent(type, _ -> HiddenClasses.copy(LOOKUP, TypedDispatcher.class, type));
        return (MessageDispatcher) HiddenClasses.newInstance(LOOKUP, copy, handler);
    }
}
