package org.jshmem.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON that is also safe inside a page's script element: it is plain ASCII with no markup characters. */
final class JsonWriter {
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .characterEscapes(new MarkupEscapes())
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonWriter() {}

    /** An object, given each key and then its value. */
    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    /** A generator whose closing flushes the writer and leaves it open. */
    static JsonGenerator open(Writer out) throws IOException {
        return FACTORY.createGenerator(out);
    }

    /** Takes strings, numbers, booleans, {@code long[]}, and maps and iterables of those. */
    static void write(Object value, JsonGenerator json) throws IOException {
        switch (value) {
            case long[] numbers -> json.writeArray(numbers, 0, numbers.length);
            case Iterable<?> items -> {
                json.writeStartArray();
                for (Object item : items) {
                    write(item, json);
                }
                json.writeEndArray();
            }
            case Map<?, ?> fields -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> field : fields.entrySet()) {
                    json.writeFieldName(field.getKey().toString());
                    write(field.getValue(), json);
                }
                json.writeEndObject();
            }
            default -> json.writeObject(value);
        }
    }

    /** Escapes the characters that could end a script element or open a comment in it. */
    @SuppressWarnings("serial")
    private static final class MarkupEscapes extends CharacterEscapes {
        @Override
        public int[] getEscapeCodesForAscii() {
            int[] escapes = standardAsciiEscapesForJSON();
            "<>&\177".chars().forEach(c -> escapes[c] = ESCAPE_STANDARD);
            return escapes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return null;
        }
    }
}
