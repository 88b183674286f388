package org.jshmem.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One PE's encoded lines on their way into a shared file. PE 0 writes straight to the draft. The others learn where
 * their parts start only once all have counted their bytes, so they write to a scratch file first.
 */
public final class LineSpool extends OutputStream {
    private final TeamOutputFile file;
    private @Nullable UninterruptibleFile scratch;
    private long size;

    public LineSpool(TeamOutputFile file) {
        this.file = file;
    }

    public void fill(Iterable<? extends CharSequence> lines, boolean firstPe) throws IOException {
        if (!firstPe) {
            scratch = new UninterruptibleFile(file.scratch(), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        }
        Writer out = new BufferedWriter(new OutputStreamWriter(
                new BufferedOutputStream(this, UninterruptibleFile.BUFFER_BYTES), UTF_8.newEncoder()));
        try {
            for (CharSequence line : Objects.requireNonNull(lines, "lines")) {
                out.append(Objects.requireNonNull(line, "a line is null")).append('\n');
            }
            out.flush();
        } catch (CharacterCodingException e) {
            throw new IOException("a line holds half of a surrogate pair, which UTF-8 cannot encode", e);
        }
    }

    public long size() {
        return size;
    }

    /** Copies what is not yet in the draft. */
    public void copyTo(DraftPart part, long start) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(UninterruptibleFile.BUFFER_BYTES);
        for (long at = 0; scratch != null && at < size; at += buffer.limit()) {
            scratch.read(buffer.clear().limit((int) Math.min(buffer.capacity(), size - at)), at);
            part.write(buffer.flip(), start + at);
        }
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (scratch == null) {
            file.part().write(ByteBuffer.wrap(bytes, offset, length), size);
        } else {
            scratch.write(ByteBuffer.wrap(bytes, offset, length), size);
        }
        size += length;
    }

    @Override
    public void close() {
        try {
            if (scratch != null) {
                scratch.close();
            }
        } catch (IOException _) {
            // Its bytes are on disk in the file, or the write has failed already.
        }
    }
}
