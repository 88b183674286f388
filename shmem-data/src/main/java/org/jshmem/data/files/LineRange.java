package org.jshmem.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Where one PE's lines lie in a text file. The bytes are cut into equal parts, and a line belongs to the part in which it
 * starts. In UTF-8 no byte of a longer character looks like CR or LF, so a cut needs no decoding.
 */
public record LineRange(long from, long to) {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final ByteBuffer BYTE_ORDER_MARK = UTF_8.encode("\uFEFF");

    /** Where the first line starts, after any byte-order mark. */
    public static long textStart(TeamInputFile file) throws IOException {
        int mark = BYTE_ORDER_MARK.remaining();
        return file.bytes(0, mark).equals(BYTE_ORDER_MARK) ? mark : 0;
    }

    /** A PE's share of the lines from the one at {@code start} on. */
    public static LineRange of(TeamInputFile file, long start, int pe, int pes) throws IOException {
        long part = Math.ceilDiv(file.size() - start, pes);
        long from = Math.min(start + pe * part, file.size());
        long to = Math.min(from + part, file.size());
        long first = pe == 0 ? from : lineStart(file, from, to);
        return new LineRange(first, first == to ? to : lineStart(file, to, file.size()));
    }

    /** The first start of a line from {@code from} on, which is not the text's first byte; at most {@code limit}. */
    private static long lineStart(TeamInputFile file, long from, long limit) throws IOException {
        for (long at = from; at < limit; at += BUFFER_BYTES) {
            byte[] bytes = file.bytes(at - 1, (int) Math.min(BUFFER_BYTES, limit - at) + 1)
                    .array();
            for (int i = 0; i < bytes.length - 1; i++) {
                if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
                    return at + i;
                }
            }
        }
        return limit;
    }
}
