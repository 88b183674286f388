package org.jshmem.values;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The codecs of arrays. */
final class ArrayCodecs {
    static final Map<Class<?>, Codec> BY_PRIMITIVE = Map.of(
            boolean.class, new BooleanArrayCodec(),
            byte.class, numbers(ValueLayout.JAVA_BYTE, byte[]::new),
            char.class, numbers(ValueLayout.JAVA_CHAR_UNALIGNED, char[]::new),
            short.class, numbers(ValueLayout.JAVA_SHORT_UNALIGNED, short[]::new),
            int.class, numbers(ValueLayout.JAVA_INT_UNALIGNED, int[]::new),
            long.class, numbers(ValueLayout.JAVA_LONG_UNALIGNED, long[]::new),
            float.class, numbers(ValueLayout.JAVA_FLOAT_UNALIGNED, float[]::new),
            double.class, numbers(ValueLayout.JAVA_DOUBLE_UNALIGNED, double[]::new));

    private ArrayCodecs() {}

    static Codec ofObjects(Class<?> elementClass, Codec element) {
        return new ObjectArrayCodec((Object[]) Array.newInstance(elementClass, 0), element);
    }

    private static Codec numbers(ValueLayout layout, IntFunction<Object> create) {
        return new NumberArrayCodec(layout.withOrder(ByteOrder.LITTLE_ENDIAN), (int) layout.byteSize(), create);
    }

    private record NumberArrayCodec(ValueLayout layout, int width, IntFunction<Object> create) implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            int length = Array.getLength(value);
            out.putCount(length);
            int at = out.reserve(length, width);
            MemorySegment.copy(value, 0, MemorySegment.ofArray(out.array()), layout, at, length);
        }

        @Override
        public Object read(ValueReader in) {
            int length = in.getCount();
            int at = in.take(length, width);
            Object array = create.apply(length);
            MemorySegment.copy(MemorySegment.ofArray(in.array()), layout, at, array, 0, length);
            return array;
        }
    }

    private record BooleanArrayCodec() implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            boolean[] array = (boolean[]) value;
            out.putCount(array.length);
            for (boolean flag : array) {
                out.putBoolean(flag);
            }
        }

        @Override
        public Object read(ValueReader in) {
            boolean[] array = new boolean[in.getSize()];
            for (int i = 0; i < array.length; i++) {
                array[i] = in.getBoolean();
            }
            return array;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is empty, and stands for its class.
    private record ObjectArrayCodec(Object[] empty, Codec element) implements CompositeCodec {
        @Override
        public void write(Object value, ValueWriter out) {
            for (Object item : writeHeader(value, out)) {
                out.putNullable(element, item);
            }
        }

        @Override
        public Object read(ValueReader in) {
            // Memory is taken as elements come: nested arrays could each claim all of a damaged input.
            List<@Nullable Object> items = new ArrayList<>();
            for (int left = in.getSize(); left > 0; left--) {
                items.add(in.getNullable(element));
            }
            return assemble(items);
        }

        @Override
        public @Nullable Object[] writeHeader(Object value, ValueWriter out) {
            @Nullable Object[] array = (Object[]) value;
            out.putCount(array.length);
            return array;
        }

        @Override
        public long readHeader(ValueReader in) {
            return in.getSize();
        }

        @Override
        public Codec partCodec(int index) {
            return element;
        }

        @Override
        public Object assemble(List<@Nullable Object> items) {
            return Arrays.copyOf(items.toArray(), items.size(), empty.getClass());
        }
    }
}
