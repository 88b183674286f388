package org.jshmem.mca;

import java.nio.file.Path;
import java.util.function.BiConsumer;

/** Open MPI's parameter file: {@code name = value} lines. A value is the rest of its line, any {@code #} included. */
final class ParameterFile {
    private static final int MAX_BYTES = 1 << 20;

    private ParameterFile() {}

    static void read(Path path, BiConsumer<String, Settings.Given> sink) {
        TextFile file = TextFile.read(path, "settings file", MAX_BYTES);
        int commentStart = 0;
        for (TextFile.Line line : file.lines()) {
            String text = line.text();
            while (commentStart != 0 || text.startsWith("/*")) {
                int end = text.indexOf("*/", commentStart == 0 ? 2 : 0);
                if (end < 0) {
                    commentStart = commentStart == 0 ? line.number() : commentStart;
                    text = "";
                    break;
                }
                commentStart = 0;
                text = text.substring(end + 2).strip();
            }
            if (text.isEmpty() || text.startsWith("#") || text.startsWith("//")) {
                continue;
            }
            int equals = text.indexOf('=');
            if (equals <= 0) {
                throw file.fault(line.number(), "expected 'name = value', but found '" + TextFile.excerpt(text) + "'.");
            }
            String value = unquote(text.substring(equals + 1).strip());
            sink.accept(text.substring(0, equals).strip(), new Settings.Given(value, path + ":" + line.number()));
        }
        if (commentStart != 0) {
            throw file.fault(commentStart, "this comment is never closed. End it with */.");
        }
    }

    private static String unquote(String value) {
        boolean quoted = value.length() >= 2 && value.charAt(0) == '"' && value.indexOf('"', 1) == value.length() - 1;
        return quoted ? value.substring(1, value.length() - 1) : value;
    }
}
