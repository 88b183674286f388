package org.jshmem.values;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The codecs of boxes, strings and enums. */
final class ScalarCodecs {
    static final Map<Class<?>, Codec> BY_CLASS = Map.of(
            Boolean.class, new BoxCodec((out, v) -> out.putBoolean((Boolean) v), ValueReader::getBoolean),
            Byte.class, new BoxCodec((out, v) -> out.putByte((Byte) v), ValueReader::getByte),
            Character.class, new BoxCodec((out, v) -> out.putChar((Character) v), ValueReader::getChar),
            Short.class, new BoxCodec((out, v) -> out.putShort((Short) v), ValueReader::getShort),
            Integer.class, new BoxCodec((out, v) -> out.putInt((Integer) v), ValueReader::getInt),
            Long.class, new BoxCodec((out, v) -> out.putLong((Long) v), ValueReader::getLong),
            Float.class, new BoxCodec((out, v) -> out.putFloat((Float) v), ValueReader::getFloat),
            Double.class, new BoxCodec((out, v) -> out.putDouble((Double) v), ValueReader::getDouble),
            String.class, new StringCodec());

    private ScalarCodecs() {}

    private record BoxCodec(BiConsumer<ValueWriter, Object> put, Function<ValueReader, Object> get) implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            put.accept(out, value);
        }

        @Override
        public Object read(ValueReader in) {
            return get.apply(in);
        }
    }

    /** Not UTF-8, which cannot hold a lone surrogate. */
    private record StringCodec() implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            String text = (String) value;
            int length = text.length();
            int allBits = 0;
            for (int i = 0; i < length; i++) {
                allBits |= text.charAt(i);
            }
            int width = allBits < 256 ? 1 : 2;
            // A length that overflows here is refused by reserve.
            out.putCount(2 * length + width - 1);
            int at = out.reserve(length, width);
            byte[] bytes = out.array();
            for (int i = 0; i < length; i++) {
                if (width == 1) {
                    bytes[at + i] = (byte) text.charAt(i);
                } else {
                    LittleEndian.SHORT.set(bytes, at + 2 * i, (short) text.charAt(i));
                }
            }
        }

        @Override
        public Object read(ValueReader in) {
            int header = in.getCount();
            int length = header >> 1;
            int width = (header & 1) + 1;
            int at = in.take(length, width);
            if (width == 1) {
                return new String(in.array(), at, length, StandardCharsets.ISO_8859_1);
            }
            char[] chars = new char[length];
            for (int i = 0; i < length; i++) {
                chars[i] = (char) (short) LittleEndian.SHORT.get(in.array(), at + 2 * i);
            }
            return new String(chars);
        }
    }

    record EnumCodec(Class<?> type, List<?> constants) implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            out.putCount(((Enum<?>) type.cast(value)).ordinal());
        }

        @Override
        public Object read(ValueReader in) {
            return constants.get(in.getIndex(constants.size(), "constant"));
        }
    }
}
