package org.jshmem.mca.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jshmem.mca.errors.Fault;

/**
 * A file that a user wrote, however it was saved: with a byte-order mark, any line ending, or no-break spaces.
 *
 * @param name how messages name the file
 * @param text the contents, with plain spaces and {@code \n} line ends
 */
public record TextFile(String name, String text) {
    private static final int EXCERPT = 80;
    private static final int MAX_SCANNED_LINE = 1 << 20;

    /** One line, stripped of the space around it. The first is number 1. */
    public record TextLine(int number, String text) {}

    public TextFile {
        text = text.replace("\uFEFF", "").replaceAll("\r\n?", "\n").replace('\u00A0', ' ');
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
        StringBuilder text = new StringBuilder();
        decode(path, role, maxBytes, text::append);
        return text.substring(!text.isEmpty() && text.charAt(0) == '\uFEFF' ? 1 : 0);
    }

    /** Hands on the {@link #lines} of a file that may be too large to hold. Each may have 2^20 characters. */
    public static void scan(Path path, String role, int maxBytes, Consumer<TextLine> sink) {
        var lines = new Consumer<CharBuffer>() {
            final StringBuilder line = new StringBuilder();
            int number = 1;
            char last;

            @Override
            public void accept(CharBuffer chunk) {
                while (chunk.hasRemaining()) {
                    char next = chunk.get();
                    if (next == '\r' || (next == '\n' && last != '\r')) {
                        end();
                    } else if (next != '\n' && next != '\uFEFF') {
                        line.append(next == '\u00A0' ? ' ' : next);
                    }
                    last = next;
                    if (line.length() > MAX_SCANNED_LINE) {
                        throw Fault.badInput(path + ":" + number + ": this line is over the limit of "
                                + MAX_SCANNED_LINE + " characters. Is it the right file?");
                    }
                }
            }

            void end() {
                String text = line.toString().strip();
                if (!text.isEmpty()) {
                    sink.accept(new TextLine(number, text));
                }
                line.setLength(0);
                number++;
            }
        };
        decode(path, role, maxBytes, lines);
        lines.end();
    }

    /** The lines that are not blank. They are made one at a time, since short ones take many times their size. */
    public Iterable<TextLine> lines() {
        return () -> {
            AtomicInteger number = new AtomicInteger();
            return text.lines()
                    .map(line -> new TextLine(number.incrementAndGet(), line.strip()))
                    .filter(line -> !line.text().isEmpty())
                    .iterator();
        };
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

    private static void decode(Path path, String role, int maxBytes, Consumer<CharBuffer> sink) {
        String problem = "Cannot read the " + role + " " + path + ": ";
        try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(path), 2)) {
            byte[] start = in.readNBytes(2);
            in.unread(start);
            int mark = start.length < 2 ? 0 : (start[0] & 0xFF) << 8 | (start[1] & 0xFF);
            Reader reader = new InputStreamReader(in, mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8);
            // A pipe has no size, so its characters are counted instead.
            long size = Files.size(path);
            long total = 0;
            char[] chunk = new char[8192];
            for (int count; (count = reader.read(chunk)) >= 0; ) {
                total += count;
                if (Math.max(size, total) > maxBytes) {
                    throw Fault.badInput(problem + "it is over the limit of " + ValueFormats.bytes(maxBytes)
                            + ". Is it the right file?");
                }
                for (int i = 0; i < count; i++) {
                    if (chunk[i] == 0) {
                        throw Fault.badInput(problem + "it is not text. Save it as UTF-8.");
                    }
                }
                sink.accept(CharBuffer.wrap(chunk, 0, count));
            }
        } catch (NoSuchFileException e) {
            throw Fault.badInput(problem + "there is no such file. Check the path.");
        } catch (AccessDeniedException e) {
            throw Fault.badInput(problem + "permission denied. Make it readable.");
        } catch (IOException e) {
            throw Fault.badInput(problem + e.getMessage() + ". Name a readable text file.");
        }
    }
}
