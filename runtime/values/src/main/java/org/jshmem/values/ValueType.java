package org.jshmem.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.jshmem.values.RecordCodecGenerator.RecordField;
import org.jspecify.annotations.Nullable;

/** A class whose instances can be sent and stored, with its encoding. There is one per class. Thread-safe. */
public final class ValueType<T> {
    /** How many levels deep a value may hold values of its own type. */
    public static final int MAX_DEPTH = 10_000;

    private static final ClassValue<ValueType<?>> KNOWN = new ClassValue<>() {
        @Override
        protected ValueType<?> computeValue(Class<?> type) {
            return new ValueType<>(type);
        }
    };

    private static final ClassValue<Codec> SKIPPERS = new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
            return new TypeAnalysis(type, false).codec();
        }
    };

    private final Class<T> type;
    private final Codec codec;
    private final List<RecordField> fields;
    private final TypeDescription description;
    private final long fingerprint;

    private ValueType(Class<T> type) {
        TypeAnalysis analysis = new TypeAnalysis(type, true);
        this.type = type;
        this.codec = analysis.codec();
        this.fields = analysis.rootFields();
        this.description = analysis.description();
        this.fingerprint = KeyHash.of(description.text());
    }

    /** Throws IllegalArgumentException, naming the offending component, if the class is not a value type. */
    @SuppressWarnings("unchecked")
    public static <T> ValueType<T> of(Class<T> type) {
        return (ValueType<T>) KNOWN.get(type);
    }

    /** What messages call the type. */
    public String name() {
        return type.getSimpleName();
    }

    public TypeDescription description() {
        return description;
    }

    /** A hash of the description. */
    public long fingerprint() {
        return fingerprint;
    }

    /** The encoding without the leading byte that allows for null. */
    public Codec codec() {
        return codec;
    }

    /**
     * Does what the codec's {@link Codec#write} does. A record goes only to its accessors, which the JIT always inlines,
     * so it need not be allocated. A codec is inlined only once it has run often, and a loop of polls is compiled sooner.
     */
    public MethodHandle writeHandle() {
        try {
            if (!fields.isEmpty()) {
                return RecordCodecGenerator.writeHandle(fields);
            }
            MethodType write = MethodType.methodType(void.class, Object.class, ValueWriter.class);
            return MethodHandles.lookup()
                    .findVirtual(codec.getClass(), "write", write)
                    .bindTo(codec);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /**
     * Appends a value. If it throws, the writer is as it was.
     *
     * @throws IllegalArgumentException beyond {@link #MAX_DEPTH} or {@link ValueWriter#MAX_BYTES}
     */
    public void write(@Nullable T value, ValueWriter out) {
        int start = out.size();
        try {
            out.putNullable(codec, type.cast(value));
        } catch (RuntimeException | Error e) {
            out.truncate(start);
            throw e;
        }
    }

    /**
     * Reads the next value. What a record's constructor throws is passed on.
     *
     * @throws MalformedValueException if the bytes are cut short or fit no value
     */
    public @Nullable T read(ValueReader in) {
        return type.cast(in.getNullable(codec));
    }

    /** Passes over what {@link #codec} wrote, without running any constructor. */
    public void skip(ValueReader in) {
        var _ = SKIPPERS.get(type).read(in);
    }

    /** A {@link KeyHash} that is the same for equal keys. Strings and boxed integers hash as they do by themselves. */
    public long hash(T key) {
        if (key instanceof String text) {
            return KeyHash.of(text);
        }
        if (key instanceof Long || key instanceof Integer || key instanceof Short || key instanceof Byte) {
            return KeyHash.of(((Number) key).longValue());
        }
        ValueWriter out = new ValueWriter(true);
        write(key, out);
        return KeyHash.of(out.array(), out.size());
    }
}
