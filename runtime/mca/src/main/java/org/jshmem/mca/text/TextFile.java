package org.jshmem.mca.text;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jshmem.mca.errors.Fault;

/**
 * A UTF-8 file that a user wrote, perhaps with a byte-order mark, any line ending, or no-break spaces.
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
        text = withPlainSpaces(text).replaceAll("\r\n?", "\n");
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
        try (Reader reader = new LimitedReader(path, maxBytes)) {
            String text = reader.readAllAsString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw unreadable(path, role, e);
        }
    }

    /** Hands on the {@link #lines} of a file that may be too large to hold. Each may have 2^20 characters. */
    public static void scan(Path path, String role, int maxBytes, Consumer<TextLine> sink) {
        try (LimitedReader limited = new LimitedReader(path, maxBytes);
                BufferedReader lines = new BufferedReader(limited)) {
            for (int number = 1; ; number++) {
                limited.startLine(number);
                String line = lines.readLine();
                if (line == null) {
                    return;
                }
                String text = withPlainSpaces(line).strip();
                if (!text.isEmpty()) {
                    sink.accept(new TextLine(number, text));
                }
            }
        } catch (IOException e) {
            throw unreadable(path, role, e);
        }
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

    private static String withPlainSpaces(String text) {
        return text.replace("\uFEFF", "").replace('\u00A0', ' ');
    }

    private static Fault unreadable(Path path, String role, IOException cause) {
        String why =
                switch (cause) {
                    case NoSuchFileException _ -> "there is no such file. Check the path.";
                    case AccessDeniedException _ -> "permission denied. Make it readable.";
                    case CharacterCodingException _ -> "it is not UTF-8 text. Save it as UTF-8.";
                    default -> cause.getMessage() + ". Is it the right file?";
                };
        return Fault.badInput("Cannot read the " + role + " " + path + ": " + why);
    }

    /** Counts what it reads, since a pipe has no size. */
    private static final class LimitedReader extends FilterReader {
        private final Path path;
        private final int maxBytes;
        private final long size;
        private long total;
        private int line;
        private long lineLimit = Long.MAX_VALUE;

        LimitedReader(Path path, int maxBytes) throws IOException {
            long bytes = Files.size(path);
            super(Files.newBufferedReader(path));
            this.path = path;
            this.maxBytes = maxBytes;
            this.size = bytes;
        }

        void startLine(int number) {
            line = number;
            lineLimit = total + MAX_SCANNED_LINE + "\r\n".length();
        }

        @Override
        public int read(char[] chars, int offset, int length) throws IOException {
            if (total > lineLimit) {
                throw Fault.badInput(path + ":" + line + ": this line is over the limit of " + MAX_SCANNED_LINE
                        + " characters. Is it the right file?");
            }
            int count = super.read(chars, offset, length);
            total += Math.max(0, count);
            if (Math.max(size, total) > maxBytes) {
                throw new IOException("it is over the limit of " + ValueFormats.bytes(maxBytes));
            }
            for (int i = 0; i < count; i++) {
                if (chars[offset + i] == 0) {
                    throw new CharacterCodingException();
                }
            }
            return count;
        }
    }
}
