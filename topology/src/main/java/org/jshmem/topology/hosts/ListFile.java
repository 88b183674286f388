package org.jshmem.topology.hosts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.mca.Fault;
import org.jshmem.mca.TextFile;

/** What hostfiles and rankfiles have in common: their size limit, comments and spacing. */
final class ListFile {
    private static final int MAX_BYTES = 8 << 20;
    private static final int MAX_LINE = 4096;

    /** A line with no comment, single spaces between its words, and none around '='. */
    record Line(String text, Origin origin) {}

    private ListFile() {}

    /** The lines that say something. There is at least one. */
    static List<Line> read(Path path, String role, String example) {
        TextFile file = TextFile.read(path, role, MAX_BYTES);
        List<Line> lines = new ArrayList<>();
        for (TextFile.Line line : withoutComments(file).lines()) {
            if (line.text().length() > MAX_LINE) {
                throw file.fault(line.number(), "the line is longer than " + MAX_LINE + " characters. Split it.");
            }
            lines.add(new Line(line.text().replaceAll("\\s+", " ").replaceAll(" ?= ?", "="), Origin.of(file, line)));
        }
        if (lines.isEmpty()) {
            throw Fault.badInput("The " + role + " " + path + " is empty. Write lines such as '" + example + "'.");
        }
        return lines;
    }

    /** Line ends are kept, and with them the line numbers. */
    private static TextFile withoutComments(TextFile file) {
        String text = file.text();
        StringBuilder kept = new StringBuilder();
        for (int i = 0; i < text.length(); ) {
            if (text.charAt(i) == '#' || text.startsWith("//", i)) {
                int end = text.indexOf('\n', i);
                i = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", i)) {
                int end = text.indexOf("*/", i + 2);
                if (end < 0) {
                    throw file.fault(1 + lineEnds(text, 0, i), "this comment never ends. Close it with */.");
                }
                kept.append(' ').repeat('\n', lineEnds(text, i, end));
                i = end + 2;
            } else {
                kept.append(text.charAt(i++));
            }
        }
        return new TextFile(file.name(), kept.toString());
    }

    private static int lineEnds(String text, int from, int to) {
        return (int) text.substring(from, to).chars().filter(c -> c == '\n').count();
    }
}
