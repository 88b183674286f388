package org.jshmem.values;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import org.jshmem.values.RecordCodecGenerator.RecordField;
import org.jspecify.annotations.Nullable;

/** The codec of a record. {@link RecordCodecGenerator} makes a subclass for each, which writes and reads it whole. */
abstract class RecordCodec implements CompositeCodec {
    /** The accessors as (Object)Object, the constructor as (Object[])Object, and a codec for each component. */
    private record BoxingAccess(List<MethodHandle> accessors, MethodHandle constructor, List<Codec> codecs) {}

    private final List<RecordField> fields;
    private final MethodHandle constructor;

    /** Made on first use, since that takes milliseconds and few values are deep. Two threads may both make it. */
    private @Nullable BoxingAccess access;

    RecordCodec(List<RecordField> fields, MethodHandle constructor) {
        this.fields = fields;
        this.constructor = constructor;
    }

    @Override
    public final @Nullable Object[] writeHeader(Object value, ValueWriter out) {
        List<MethodHandle> accessors = access().accessors;
        @Nullable Object[] parts = new Object[accessors.size()];
        if (parts.length == 0) {
            out.putBoolean(false);
        }
        try {
            for (int i = 0; i < parts.length; i++) {
                parts[i] = (Object) accessors.get(i).invokeExact(value);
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
        return access().codecs.get(index);
    }

    @Override
    public final boolean isPrimitive(int index) {
        return fields.get(index).codec() == null;
    }

    @Override
    public final Object assemble(List<@Nullable Object> parts) {
        try {
            return (Object) access().constructor.invokeExact(parts.toArray());
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private BoxingAccess access() {
        BoxingAccess known = access;
        if (known == null) {
            known = new BoxingAccess(
                    fields.stream().map(field -> generic(field.accessor())).toList(),
                    generic(constructor).asSpreader(Object[].class, fields.size()),
                    fields.stream().map(RecordCodec::codecOf).toList());
            access = known;
        }
        return known;
    }

    private static MethodHandle generic(MethodHandle handle) {
        return handle.asFixedArity().asType(handle.type().generic());
    }

    private static Codec codecOf(RecordField field) {
        Class<?> box = field.accessor().type().wrap().returnType();
        return field.codec() != null ? field.codec() : Objects.requireNonNull(ScalarCodecs.BY_CLASS.get(box));
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
    }
}
