package org.jshmem.solvers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jshmem.data.files.TeamInputFile;

/**
 * Splits the lines in a part of a Matrix Market file into fields. It skips blank lines, and comments of any length and in
 * any encoding that extends ASCII.
 */
final class MatrixMarketLines {
    /** The format itself allows 1,024 for a whole line. */
    private static final int MAX_FIELD_BYTES = 4096;

    private static final int MAX_FIELDS = 6;
    private static final int QUOTED_CHARACTERS = 60;
    private static final int END = -1;

    private final TeamInputFile file;
    private final long end;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);
    private final byte[][] fields = new byte[MAX_FIELDS][MAX_FIELD_BYTES];
    private final int[] lengths = new int[MAX_FIELDS];
    private long filled;
    private long line;
    private int fieldCount;

    /** Whether the line has more fields, or a longer one, than are kept. */
    private boolean overlong;

    MatrixMarketLines(TeamInputFile file, long from, long to, long linesBefore) {
        this.file = file;
        this.filled = from;
        this.end = to;
        this.line = linesBefore;
    }

    /** Goes to the next line that has a field before any comment, and says whether there is one. */
    boolean next() throws IOException {
        return next('%');
    }

    /** The same for the first line, which looks like a comment. */
    boolean nextWithComment() throws IOException {
        return next(END);
    }

    /** The number of the line last read, from 1. */
    long line() {
        return line;
    }

    /** Where the next line starts in the file. */
    long position() {
        return filled - buffer.remaining();
    }

    int fieldCount() {
        return fieldCount;
    }

    /** Throws unless the line has this many fields, which the words describe. */
    void requireFields(int count, String wanted) throws IOException {
        if (overlong && fieldCount < MAX_FIELDS) {
            throw mistake("it has a field of more than " + MAX_FIELD_BYTES + " bytes.");
        }
        if (fieldCount != count) {
            throw mistake("it should have " + wanted + ", separated by spaces, but is " + quotedLine() + ".");
        }
    }

    String field(int n) {
        return new String(fields[n], 0, lengths[n], UTF_8);
    }

    /** A field that has only digits, after any sign. The name completes "... is not". */
    long wholeNumber(int n, String name) throws IOException {
        try {
            return Long.parseLong(field(n));
        } catch (NumberFormatException _) {
            throw mistake(quote(field(n)) + " is not " + name + ", which is a whole number of at most 18 digits.");
        }
    }

    IOException mistake(String problem) {
        return new IOException("line " + line + ": " + problem);
    }

    String quotedLine() {
        StringBuilder text = new StringBuilder();
        for (int n = 0; n < fieldCount; n++) {
            text.append(n == 0 ? "" : " ").append(field(n));
        }
        return quote(text.toString());
    }

    static String quote(String text) {
        String start = text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "..." : text;
        return "'" + start.replaceAll("[^ -~]", "?") + "'";
    }

    private boolean next(int commentMark) throws IOException {
        fieldCount = 0;
        overlong = false;
        while (fieldCount == 0 && peek() != END) {
            line++;
            readLine(commentMark);
        }
        return fieldCount > 0;
    }

    private void readLine(int commentMark) throws IOException {
        boolean inComment = false;
        boolean inField = false;
        for (int next = read(); next != END && next != '\n'; next = read()) {
            if (next == '\r') {
                if (peek() == '\n') {
                    read();
                }
                return;
            }
            inComment |= next == commentMark;
            if (inComment || next == ' ' || next == '\t') {
                inField = false;
            } else if (inField ? lengths[fieldCount - 1] == MAX_FIELD_BYTES : fieldCount == MAX_FIELDS) {
                overlong = true;
                if (commentMark == END) {
                    // A file of another kind may have no line end at all.
                    return;
                }
            } else {
                if (!inField) {
                    lengths[fieldCount++] = 0;
                }
                inField = true;
                fields[fieldCount - 1][lengths[fieldCount - 1]++] = (byte) next;
            }
        }
    }

    private int read() throws IOException {
        return hasBytes() ? Byte.toUnsignedInt(buffer.get()) : END;
    }

    private int peek() throws IOException {
        return hasBytes() ? Byte.toUnsignedInt(buffer.get(buffer.position())) : END;
    }

    private boolean hasBytes() throws IOException {
        if (!buffer.hasRemaining() && filled < end) {
            file.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - filled)), filled);
            filled += buffer.flip().limit();
        }
        return buffer.hasRemaining();
    }
}
