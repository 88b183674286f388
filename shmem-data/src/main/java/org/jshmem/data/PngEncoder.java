package org.jshmem.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Makes a PNG file of a picture with a palette. ImageIO would need the module java.desktop, which servers often lack. */
final class PngEncoder {
    private static final byte[] SIGNATURE = HexFormat.of().parseHex("89504e470d0a1a0a");
    private static final int HEADER_BYTES = 13;
    private static final byte WITH_PALETTE = 3;
    private static final int NO_FILTER = 0;

    private PngEncoder() {}

    /** Each byte of a row is the number of a colour in the palette. */
    static byte[] encode(List<byte[]> rows, byte[] palette, String comment) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream pixels = new DeflaterOutputStream(compressed)) {
            for (byte[] row : rows) {
                pixels.write(NO_FILTER);
                pixels.write(row);
            }
        }
        ByteBuffer header =
                ByteBuffer.allocate(HEADER_BYTES).putInt(rows.getFirst().length).putInt(rows.size());
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(SIGNATURE);
        file.writeBytes(
                chunk("IHDR", header.put((byte) Byte.SIZE).put(WITH_PALETTE).array()));
        file.writeBytes(chunk("PLTE", palette));
        file.writeBytes(chunk("tEXt", ("Comment\0" + comment).getBytes(ISO_8859_1)));
        file.writeBytes(chunk("IDAT", compressed.toByteArray()));
        file.writeBytes(chunk("IEND", new byte[0]));
        return file.toByteArray();
    }

    private static byte[] chunk(String type, byte[] data) {
        ByteBuffer chunk = ByteBuffer.allocate(3 * Integer.BYTES + data.length);
        chunk.putInt(data.length).put(type.getBytes(ISO_8859_1)).put(data);
        CRC32 checksum = new CRC32();
        checksum.update(chunk.array(), Integer.BYTES, chunk.position() - Integer.BYTES);
        return chunk.putInt((int) checksum.getValue()).array();
    }
}
