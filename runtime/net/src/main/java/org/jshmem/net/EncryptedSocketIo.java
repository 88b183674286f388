package org.jshmem.net;

import java.io.IOException;

/**
 * Encrypts and authenticates the bytes of another {@link SocketIo}, in the records of {@link RecordLayout}. A read throws
 * {@link AlteredTrafficException} when a record is not the next one that the other end sent. The two directions share no
 * state.
 */
final class EncryptedSocketIo implements SocketIo {
    private final RecordWriter writer;
    private final RecordReader reader;

    EncryptedSocketIo(SocketIo socket, NoiseCipher sending, NoiseCipher receiving) {
        writer = new RecordWriter(socket, sending);
        reader = new RecordReader(socket, receiving);
    }

    @Override
    public int read(SocketRange into) throws IOException {
        return reader.read(into);
    }

    @Override
    public int write(SocketRange from, boolean more) throws IOException {
        return writer.write(from, more);
    }

    @Override
    public boolean isEncrypted() {
        return true;
    }

    @Override
    public boolean hasBufferedInput() {
        return reader.hasBufferedInput();
    }

    @Override
    public boolean hasBufferedOutput() {
        return writer.hasBufferedOutput();
    }

    @Override
    public boolean flush() throws IOException {
        return writer.flush();
    }

    @Override
    public boolean sendFillerIfIdle() throws IOException {
        return writer.sendFillerIfIdle();
    }
}
