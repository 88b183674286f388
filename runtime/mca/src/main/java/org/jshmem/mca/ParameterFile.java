package org.jshmem.mca;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.text.TextFile;

/**
 * Open MPI's parameter file: {@code name = value} or {@code --mca name value} lines. A value is the rest of its line, any
 * {@code #} included.
 */
final class ParameterFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_LINE = 1 << 16;
    private static final Pattern OPTION = Pattern.compile("--?mca\\s+(\\S+)\\s+");

    private ParameterFile() {}

    static void read(Path path, BiConsumer<String, Settings.GivenValue> sink) {
        TextFile file = TextFile.read(path, "settings file", MAX_BYTES);
        int commentStart = 0;
        for (TextFile.TextLine line : file.lines()) {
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
            if (text.length() > MAX_LINE) {
                throw file.fault(
                        line.number(),
                        "this line is over the limit of " + MAX_LINE + " characters. Is it the right file?");
            }
            Matcher option = OPTION.matcher(text);
            if (option.lookingAt()) {
                text = option.group(1) + "=" + text.substring(option.end());
            }
            int equals = text.indexOf('=');
            if (equals <= 0) {
                throw file.fault(line.number(), "expected 'name = value', but found '" + TextFile.excerpt(text) + "'.");
            }
            String value = unquote(text.substring(equals + 1).strip());
            sink.accept(text.substring(0, equals).strip(), new Settings.GivenValue(value, path + ":" + line.number()));
        }
        if (commentStart != 0) {
            throw file.fault(commentStart, "this comment is never closed. End it with */.");
        }
    }

    private static String unquote(String value) {
        boolean quoted = (value.startsWith("\"") || value.startsWith("'"))
                && value.indexOf(value.charAt(0), 1) == value.length() - 1;
        return quoted ? value.substring(1, value.length() - 1) : value;
    }
}
