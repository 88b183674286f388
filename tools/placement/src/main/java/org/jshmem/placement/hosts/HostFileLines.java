package org.jshmem.placement.hosts;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/** What host, rank and allocation files have in common: their size limit, comments and spacing. */
final class HostFileLines {
    private static final int MAX_BYTES = 8 << 20;
    private static final int MAX_LINE = 4096;
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern EQUALS = Pattern.compile(" ?= ?");

    /** A line with no comment, single spaces between its words, and none around '='. */
    record HostFileLine(String text, InputLocation origin) {}

    /** Where the comment began that is still open. */
    private @Nullable InputLocation comment;

    private boolean empty = true;

    private HostFileLines() {}

    /** Hands over the lines that say something, one at a time, since there may be millions. There is at least one. */
    static void read(Path path, String role, String example, Consumer<HostFileLine> reader) {
        HostFileLines file = new HostFileLines();
        String name = path.toString();
        TextFile.scan(
                path, role, MAX_BYTES, line -> file.take(line.text(), new InputLocation(name, line.number()), reader));
        if (file.comment != null) {
            throw file.comment.fault("this comment never ends. Close it with */.");
        }
        if (file.empty) {
            throw Fault.badInput("The " + role + " " + path + " is empty. Write lines such as '" + example + "'.");
        }
    }

    private void take(String line, InputLocation origin, Consumer<HostFileLine> reader) {
        String text = withoutComments(line, origin).strip();
        if (text.length() > MAX_LINE) {
            throw origin.fault("the line is longer than " + MAX_LINE + " characters. Split it.");
        }
        if (!text.isEmpty()) {
            empty = false;
            reader.accept(new HostFileLine(
                    EQUALS.matcher(SPACES.matcher(text).replaceAll(" ")).replaceAll("="), origin));
        }
    }

    private String withoutComments(String line, InputLocation origin) {
        StringBuilder kept = new StringBuilder();
        for (int i = 0; i < line.length(); ) {
            if (comment != null) {
                int end = line.indexOf("*/", i);
                if (end < 0) {
                    break;
                }
                comment = null;
                i = end + 2;
            } else if (line.charAt(i) == '#' || line.startsWith("//", i)) {
                break;
            } else if (line.startsWith("/*", i)) {
                comment = origin;
                kept.append(' ');
                i += 2;
            } else {
                kept.append(line.charAt(i++));
            }
        }
        return kept.toString();
    }
}
