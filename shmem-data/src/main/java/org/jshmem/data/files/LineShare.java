package org.jshmem.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32C;
import org.jshmem.ShmemException;

/** One PE's lines of a UTF-8 file. */
public final class LineShare extends InputStream {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Closes the file of a stream that the program has dropped before its end. */
    private static final Cleaner CLEANER =
            Cleaner.create(Thread.ofPlatform().name("jshmem-cleaner").factory());

    private final TeamInputFile file;
    private long position;
    private long end;

    /** The block that the stream is reading. */
    private final ByteBuffer block = ByteBuffer.allocate(BUFFER_BYTES).limit(0);

    /** Each block's length and checksum at the first reading, so that a later change in the file is noticed. */
    private PrimitiveIterator.OfInt blocks = IntStream.empty().iterator();

    public LineShare(TeamInputFile file) {
        this.file = file;
    }

    /** Finds this PE's lines, and reads them once to see that they are UTF-8. */
    public void locate(int pe, int pes) throws IOException {
        LineRange range = LineRange.of(file, LineRange.textStart(file), pe, pes);
        position = range.from();
        end = range.to();
        requireUtf8();
    }

    /** The stream closes the file, and so does reading it to its end. */
    public Stream<String> lines() {
        CLEANER.register(this, file::close);
        BufferedReader reader = new BufferedReader(new InputStreamReader(this, UTF_8.newDecoder()));
        var lines =
                new Spliterators.AbstractSpliterator<String>(
                        Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
                    @Override
                    public boolean tryAdvance(Consumer<? super String> action) {
                        try {
                            String line = reader.readLine();
                            if (line == null) {
                                file.close();
                                return false;
                            }
                            action.accept(line);
                            return true;
                        } catch (IOException e) {
                            throw new ShmemException("cannot " + file.task() + " any more: " + e.getMessage(), e);
                        }
                    }
                };
        return StreamSupport.stream(lines, false).onClose(file::close);
    }

    @Override
    public int read() throws IOException {
        return hasBytes() ? Byte.toUnsignedInt(block.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !hasBytes()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(bytes, offset, count);
        return count;
    }

    private boolean hasBytes() throws IOException {
        if (!block.hasRemaining() && position < end) {
            file.read(block.clear().limit(blocks.nextInt()), position);
            if (checksum(block) != blocks.nextInt()) {
                throw new IOException("it has been changed in place since the call of SharedFiles.lines");
            }
            position += block.flip().limit();
        }
        return block.hasRemaining();
    }

    /** Of the bytes before the buffer's position. */
    private static int checksum(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.slice(0, bytes.position()));
        return (int) checksum.getValue();
    }

    private void requireUtf8() throws IOException {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES);
        CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES);
        IntStream.Builder seen = IntStream.builder();
        // A character that the buffer's end cuts is left undecoded, and so read again.
        for (long at = position; at < end; at += bytes.position()) {
            file.read(bytes.clear().limit((int) Math.min(BUFFER_BYTES, end - at)), at);
            if (decoder.reset()
                    .decode(bytes.flip(), chars.clear(), at + bytes.limit() == end)
                    .isError()) {
                throw new IOException("it is not UTF-8: the byte 0x%02x at offset %s starts no valid character."
                                .formatted(bytes.get(bytes.position()), at + bytes.position())
                        + " If the file is compressed, unpack it, as with gunzip. If it is text in another encoding,"
                        + " convert it, as with iconv.");
            }
            seen.add(bytes.position()).add(checksum(bytes));
        }
        blocks = seen.build().iterator();
    }
}
