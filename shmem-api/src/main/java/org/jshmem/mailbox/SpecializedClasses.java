package org.jshmem.mailbox;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.values.ValueType;

/**
 * Defines hidden copies of the two templates. In each copy the codec is a constant, and the JIT's profile sees one
 * handler, so both are inlined and a record of primitives is never allocated, however many types a program uses.
 */
final class SpecializedClasses {
    private static final ClassValue<Constructor<?>> MAILBOXES = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> message) {
            return copy(TypedMailbox.class, ValueType.of(message));
        }
    };

    private static final ClassValue<Map<ValueType<?>, MessageDispatcher>> DISPATCHERS = new ClassValue<>() {
        @Override
        protected Map<ValueType<?>, MessageDispatcher> computeValue(Class<?> handler) {
            return new ConcurrentHashMap<>();
        }
    };

    private SpecializedClasses() {}

    @SuppressWarnings("unchecked")
    static <M> AbstractMailbox<M> mailbox(MailboxParts<M> parts) {
        return (AbstractMailbox<M>) create(MAILBOXES.get(parts.type().javaClass()), parts);
    }

    static MessageDispatcher dispatcher(ValueType<?> type, Class<?> handler) {
        return DISPATCHERS.get(handler).computeIfAbsent(type, _ ->
                (MessageDispatcher) create(copy(TypedDispatcher.class, type)));
    }

    /** For a copy's static initializer. */
    static ValueType<?> typeOf(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, ValueType.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static Constructor<?> copy(Class<?> template, ValueType<?> type) {
        try (InputStream code = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(Objects.requireNonNull(code).readAllBytes(), type, true)
                    .lookupClass()
                    .getDeclaredConstructors()[0];
        } catch (IOException | IllegalAccessException e) {
            throw new LinkageError("cannot copy " + template, e);
        }
    }

    private static Object create(Constructor<?> constructor, Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call " + constructor, e);
        }
    }
}
