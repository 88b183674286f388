package org.jshmem.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The codecs of the JDK's large numbers, ids, dates and times. */
final class JdkValueCodecs {
    static final Map<Class<?>, Codec> BY_CLASS = Map.ofEntries(
            entry(BigInteger.class, JdkValueCodecs::putBigInteger, JdkValueCodecs::getBigInteger),
            entry(
                    BigDecimal.class,
                    (out, number) -> {
                        putBigInteger(out, number.unscaledValue());
                        out.putInt(number.scale());
                    },
                    in -> new BigDecimal(getBigInteger(in), in.getInt())),
            entry(
                    UUID.class,
                    (out, id) -> putLongs(out, id.getMostSignificantBits(), id.getLeastSignificantBits()),
                    in -> new UUID(in.getLong(), in.getLong())),
            entry(
                    Instant.class,
                    (out, time) -> putSeconds(out, time.getEpochSecond(), time.getNano()),
                    in -> Instant.ofEpochSecond(in.getLong(), in.getInt())),
            entry(
                    Duration.class,
                    (out, time) -> putSeconds(out, time.getSeconds(), time.getNano()),
                    in -> Duration.ofSeconds(in.getLong(), in.getInt())),
            entry(
                    LocalDate.class,
                    (out, date) -> out.putLong(date.toEpochDay()),
                    in -> LocalDate.ofEpochDay(in.getLong())),
            entry(
                    LocalDateTime.class,
                    (out, time) -> putLongs(
                            out,
                            time.toLocalDate().toEpochDay(),
                            time.toLocalTime().toNanoOfDay()),
                    in -> LocalDateTime.of(LocalDate.ofEpochDay(in.getLong()), LocalTime.ofNanoOfDay(in.getLong()))));

    private record JdkValueCodec<T>(Class<T> type, BiConsumer<ValueWriter, T> put, Function<ValueReader, T> get)
            implements Codec {
        @Override
        public void write(Object value, ValueWriter out) {
            put.accept(out, type.cast(value));
        }

        @Override
        public Object read(ValueReader in) {
            try {
                return get.apply(in);
            } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
                throw in.malformed("it is no " + type.getSimpleName() + " (" + e.getMessage() + ")");
            }
        }
    }

    private JdkValueCodecs() {}

    private static <T> Map.Entry<Class<?>, Codec> entry(
            Class<T> type, BiConsumer<ValueWriter, T> put, Function<ValueReader, T> get) {
        return Map.entry(type, new JdkValueCodec<>(type, put, get));
    }

    private static void putLongs(ValueWriter out, long first, long second) {
        out.putLong(first);
        out.putLong(second);
    }

    private static void putSeconds(ValueWriter out, long seconds, int nanos) {
        out.putLong(seconds);
        out.putInt(nanos);
    }

    private static void putBigInteger(ValueWriter out, BigInteger number) {
        byte[] bytes = number.toByteArray();
        out.putCount(bytes.length);
        out.putBytes(bytes);
    }

    private static BigInteger getBigInteger(ValueReader in) {
        int length = in.getSize();
        if (length == 0) {
            throw in.malformed("a BigInteger has no bytes");
        }
        return new BigInteger(in.array(), in.take(length, 1), length);
    }
}
