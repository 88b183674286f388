package org.jshmem.mca.text;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Open MPI's spellings of values. Each parser throws IllegalArgumentException with what it expected. */
public final class ValueFormats {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?|\\.\\d{1,9}) *(ms|s|m|min|h|)");
    private static final long MAX_MILLIS = Duration.ofDays(36_500).toMillis();
    private static final List<String> TRUE = List.of("true", "t", "yes", "y", "enabled", "on");
    private static final List<String> FALSE = List.of("false", "f", "no", "n", "disabled", "off");

    private ValueFormats() {}

    /** Decimal, {@code 0x} hex or {@code 0} octal, with an optional k, m or g (powers of 1024). */
    public static long integer(String text, long min, long max) {
        String expected = "expected a whole number from " + min + " to " + max;
        String lower = lower(text);
        int unit = lower.isEmpty() ? 0 : "kmg".indexOf(lower.charAt(lower.length() - 1)) + 1;
        long value;
        try {
            String digits = unit == 0 ? lower : lower.substring(0, lower.length() - 1);
            value = Math.multiplyExact(Long.decode(digits), 1L << (10 * unit));
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException(expected, e);
        }
        if (value < min || value > max) {
            throw new IllegalArgumentException(expected);
        }
        return value;
    }

    public static boolean flag(String text) {
        String lower = lower(text);
        if (TRUE.contains(lower) || FALSE.contains(lower)) {
            return TRUE.contains(lower);
        }
        try {
            return Long.decode(lower) != 0;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected true or false (or yes, no, 1, 0)", e);
        }
    }

    public static Duration duration(String text) {
        Matcher match = DURATION.matcher(lower(text));
        if (!match.matches()) {
            throw new IllegalArgumentException("expected a time such as 30, 2.5s, 500ms, 10m or 1h");
        }
        long unit =
                switch (match.group(2)) {
                    case "ms" -> 1;
                    case "m", "min" -> 60_000;
                    case "h" -> 3_600_000;
                    default -> 1000;
                };
        // Not with BigDecimal, whose first use would add 30 ms to every start.
        String[] parts = (match.group(1) + ".").split("[.]", -1);
        long billionths = Long.parseLong((parts[1] + "000000000").substring(0, 9));
        long millis = Long.parseLong("0" + parts[0]) * unit + Math.ceilDiv(billionths * unit, 1_000_000_000);
        // Capped so that callers can take nanoseconds without overflow.
        return Duration.ofMillis(Math.min(millis, MAX_MILLIS));
    }

    public static <E extends Enum<E>> E choice(String text, Class<E> type) {
        String lower = lower(text);
        for (E constant : type.getEnumConstants()) {
            if (lower.equals(name(constant)) || lower.equals(Integer.toString(constant.ordinal()))) {
                return constant;
            }
        }
        List<String> names =
                Arrays.stream(type.getEnumConstants()).map(ValueFormats::name).toList();
        throw new IllegalArgumentException(
                "expected one of " + String.join(", ", names) + "." + Spelling.suggest(lower, names));
    }

    /** An enum constant as users spell it. */
    public static String name(Enum<?> constant) {
        return lower(constant.name());
    }

    /** A byte count for people: {@code 61 MiB}, {@code 1.5 GiB}. */
    public static String bytes(long count) {
        if (count < 1024) {
            return count + (count == 1 ? " byte" : " bytes");
        }
        int unit = (63 - Long.numberOfLeadingZeros(count)) / 10;
        double scaled = (double) count / (1L << (10 * unit));
        return String.format(Locale.ROOT, scaled < 10 ? "%.1f %ciB" : "%.0f %ciB", scaled, "KMGTPE".charAt(unit - 1));
    }

    private static String lower(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }
}
