package org.jshmem.report;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes JSON that is also safe inside a page's script element: it is plain ASCII with no markup characters. */
final class JsonWriter {
    private JsonWriter() {}

    /** An object, given each key and then its value. */
    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    /** Takes strings, numbers, booleans, {@code long[]}, and maps and iterables of those. */
    static String format(Object value) {
        StringBuilder out = new StringBuilder();
        append(value, out);
        return out.toString();
    }

    private static void append(Object value, StringBuilder out) {
        switch (value) {
            case String text -> quote(text, out);
            case Number _, Boolean _ -> out.append(value);
            case long[] numbers -> {
                out.append('[');
                for (long number : numbers) {
                    out.append(number).append(',');
                }
                close(']', out);
            }
            case Iterable<?> items -> {
                out.append('[');
                for (Object item : items) {
                    append(item, out);
                    out.append(',');
                }
                close(']', out);
            }
            case Map<?, ?> fields -> {
                out.append('{');
                fields.forEach((key, field) -> {
                    quote(key.toString(), out);
                    append(field, out.append(':'));
                    out.append(',');
                });
                close('}', out);
            }
            default -> throw new IllegalArgumentException("JSON has no form for " + value.getClass());
        }
    }

    private static void close(char bracket, StringBuilder out) {
        if (out.charAt(out.length() - 1) == ',') {
            out.setLength(out.length() - 1);
        }
        out.append(bracket);
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || "\"\\<>&".indexOf(c) >= 0) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
