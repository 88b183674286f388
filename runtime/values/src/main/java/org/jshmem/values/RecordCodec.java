package org.jshmem.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import org.jshmem.values.RecordCodecGenerator.RecordField;
import org.jspecify.annotations.Nullable;

/** The codec of a record. {@link RecordCodecGenerator} makes a subclass for each, which writes and reads it whole. */
abstract class RecordCodec implements CompositeCodec {
    private final List<RecordField> fields;
    private final MethodHandle constructor;

    RecordCodec(List<RecordField> fields, MethodHandle constructor) {
        this.fields = fields;
        this.constructor = constructor;
    }

    @Override
    public final @Nullable Object[] writeHeader(Object value, ValueWriter out) {
        if (fields.isEmpty()) {
            out.putBoolean(false);
        }
        @Nullable Object[] parts = new Object[fields.size()];
        try {
            for (int i = 0; i < parts.length; i++) {
                parts[i] = fields.get(i).accessor().invoke(value);
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
        return parts;
    }

    @Override
    public final long readHeader(ValueReader in) {
        if (fields.isEmpty()) {
            in.getBoolean();
        }
        return fields.size();
    }

    @Override
    public final Codec partCodec(int index) {
        Codec codec = fields.get(index).codec();
        if (codec != null) {
            return codec;
        }
        MethodType boxed = fields.get(index).accessor().type().wrap();
        return Objects.requireNonNull(ScalarCodecs.BY_CLASS.get(boxed.returnType()));
    }

    @Override
    public final boolean isPrimitive(int index) {
        return fields.get(index).codec() == null;
    }

    @Override
    public final Object assemble(List<@Nullable Object> parts) {
        try {
            return constructor.invokeWithArguments(parts);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
    }
}
