package org.jshmem.mca;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file that a user wrote, however it was saved: with a byte-order mark, any line ending, or no-break spaces.
 *
 * @param name how messages name the file
 * @param text the contents, with plain spaces and {@code \n} line ends
 */
public record TextFile(String name, String text) {
    private static final int EXCERPT = 80;

    /** One line, stripped of the space around it. The first is number 1. */
    public record Line(int number, String text) {}

    public TextFile {
        text = text.replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace('\u00A0', ' ');
    }

    /**
     * Reads at most {@code maxBytes}.
     *
     * @param role what the file is for, such as "hostfile"
     * @throws Fault when it is missing, unreadable, too large or not text
     */
    public static TextFile read(Path path, String role, int maxBytes) {
        return new TextFile(path.toString(), readVerbatim(path, role, maxBytes));
    }

    /** The same, for a file whose spaces and line ends matter: only its byte-order mark is taken away. */
    public static String readVerbatim(Path path, String role, int maxBytes) {
        String problem = "Cannot read the " + role + " " + path + ": ";
        byte[] bytes;
        try (InputStream in = Files.newInputStream(path)) {
            bytes = in.readNBytes(maxBytes + 1);
        } catch (NoSuchFileException e) {
            throw Fault.badInput(problem + "there is no such file. Check the path.");
        } catch (AccessDeniedException e) {
            throw Fault.badInput(problem + "permission denied. Make it readable.");
        } catch (IOException e) {
            throw Fault.badInput(problem + e.getMessage() + ". Name a readable text file.");
        }
        if (bytes.length > maxBytes) {
            throw Fault.badInput(
                    problem + "it is over the limit of " + Values.bytes(maxBytes) + ". Is it the right file?");
        }
        int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
        String text = new String(bytes, mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw Fault.badInput(problem + "it is not text. Save it as UTF-8.");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The lines that are not blank. */
    public List<Line> lines() {
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String line : text.split("\n", -1)) {
            number++;
            if (!line.isBlank()) {
                lines.add(new Line(number, line.strip()));
            }
        }
        return lines;
    }

    /** A refusal in the form {@code file:line: problem}. */
    public Fault fault(int line, String problem) {
        return Fault.badInput(name + ":" + line + ": " + problem);
    }

    /** A user's text, short and printable enough to quote in a message. */
    public static String excerpt(String text) {
        String start = text.length() <= EXCERPT ? text : text.substring(0, EXCERPT) + "...";
        return start.replaceAll("\\p{Cntrl}", " ");
    }
}
