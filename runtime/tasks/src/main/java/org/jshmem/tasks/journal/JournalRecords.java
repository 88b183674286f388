package org.jshmem.tasks.journal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * The records that follow a file's {@link JournalHeader}. Numbers are little-endian, and checksums are CRC-32C.
 *
 * <pre>
 * 0      8       16    24        28                  32                   36
 * | tag  | from  | to  | length  | checksum of bytes | checksum of 0 to 31 | bytes ...
 * </pre>
 */
public final class JournalRecords {
    private static final int FROM = 8;
    private static final int TO = 16;
    private static final int LENGTH = 24;
    private static final int BYTES_CHECKSUM = 28;
    private static final int HEAD_CHECKSUM = 32;
    private static final int HEAD_BYTES = 36;

    private JournalRecords() {}

    /** Returns how many bytes it wrote. */
    static long write(OutputStream out, long tag, ResultRun run) throws IOException {
        byte[] bytes = run.bytes();
        ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES).order(LITTLE_ENDIAN);
        head.putLong(tag).putLong(run.from()).putLong(run.to());
        head.putInt(bytes.length).putInt(checksum(bytes, bytes.length));
        head.putInt(checksum(head.array(), HEAD_CHECKSUM));
        out.write(head.array());
        out.write(bytes);
        return (long) HEAD_BYTES + bytes.length;
    }

    /**
     * Passes on every whole record of a file, and returns whether it had to skip any damage. A last record that is cut
     * short is no damage: any kill may leave one.
     *
     * @throws org.jshmem.mca.errors.Fault if the file belongs to another kind of call
     */
    public static boolean read(Path file, JournalHeader header, Consumer<ResultRun> sink) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 64 << 10)) {
            in.mark(JournalHeader.MAX_BYTES + 1);
            String line = new String(in.readNBytes(JournalHeader.MAX_BYTES), ISO_8859_1).split("\n", -1)[0];
            in.reset();
            if (header.check(line)) {
                var _ = in.readNBytes(line.length() + 1);
            }
            return readRecords(in, header, sink);
        }
    }

    private static boolean readRecords(InputStream in, JournalHeader header, Consumer<ResultRun> sink)
            throws IOException {
        long tag = header.tag();
        byte[] window = new byte[HEAD_BYTES];
        ByteBuffer head = ByteBuffer.wrap(window).order(LITTLE_ENDIAN);
        boolean damaged = false;
        for (int kept = 0; in.readNBytes(window, kept, HEAD_BYTES - kept) == HEAD_BYTES - kept; ) {
            if (head.getLong(0) != tag || !isSound(window, header.count())) {
                // The next record may start at any byte.
                kept = HEAD_BYTES - 1;
                System.arraycopy(window, 1, window, 0, kept);
                damaged = true;
                continue;
            }
            kept = 0;
            byte[] bytes = in.readNBytes(head.getInt(LENGTH));
            if (bytes.length < head.getInt(LENGTH)) {
                break;
            }
            if (checksum(bytes, bytes.length) == head.getInt(BYTES_CHECKSUM)) {
                sink.accept(new ResultRun(head.getLong(FROM), head.getLong(TO), bytes));
            } else {
                damaged = true;
            }
        }
        return damaged;
    }

    private static boolean isSound(byte[] window, long count) {
        ByteBuffer head = ByteBuffer.wrap(window).order(LITTLE_ENDIAN);
        return head.getInt(HEAD_CHECKSUM) == checksum(window, HEAD_CHECKSUM)
                && 0 <= head.getLong(FROM)
                && head.getLong(FROM) < head.getLong(TO)
                && head.getLong(TO) <= count
                && 0 <= head.getInt(LENGTH);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
