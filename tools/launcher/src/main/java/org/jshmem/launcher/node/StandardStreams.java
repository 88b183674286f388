package org.jshmem.launcher.node;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * This process's standard streams, which wait even if another program has left them in non-blocking mode. The JDK's own
 * streams throw then, and do not tell how much they wrote; a channel returns a count. An interrupt would close the
 * channel, so threads that use these are never interrupted.
 */
public final class StandardStreams {
    static final FileChannel IN_CHANNEL = new FileInputStream(FileDescriptor.in).getChannel();

    public static final InputStream IN = new WaitingInput(IN_CHANNEL);
    public static final OutputStream OUT = new WaitingOutput(FileDescriptor.out, "/dev/stdout");
    public static final OutputStream ERR = new WaitingOutput(FileDescriptor.err, "/dev/stderr");

    private static final long FIRST_PAUSE_NANOS = 50_000;
    private static final int MAX_DOUBLINGS = 9;
    /** A channel copies all that it is offered, however little it then writes. */
    private static final int CHUNK = 64 << 10;

    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xC000;

    /** A write to a pipe or a socket failed, which means that its reader has gone. */
    public static final class ReaderLeftException extends IOException {
        private static final long serialVersionUID = 1L;

        ReaderLeftException(IOException cause) {
            super(cause);
        }
    }

    private StandardStreams() {}

    static boolean inputIsFile() {
        return Files.isRegularFile(Path.of("/dev/stdin"));
    }

    static boolean inputIsPipe() throws IOException {
        return Files.exists(Path.of("/dev/stdin")) && isPipeOrSocket(Path.of("/dev/stdin"));
    }

    private static boolean isPipeOrSocket(Path stream) throws IOException {
        int type = (int) Files.getAttribute(stream, "unix:mode") & FILE_TYPE_BITS;
        return type == PIPE || type == SOCKET;
    }

    private static void pause(int failures) {
        LockSupport.parkNanos(FIRST_PAUSE_NANOS << Math.min(failures, MAX_DOUBLINGS));
    }

    private static final class WaitingInput extends InputStream {
        private final FileChannel channel;

        WaitingInput(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            for (int failures = 0; ; failures++) {
                int count = channel.read(ByteBuffer.wrap(bytes, offset, length));
                if (count != 0 || length == 0) {
                    return count;
                }
                pause(failures);
            }
        }
    }

    private static final class WaitingOutput extends OutputStream {
        private final FileChannel channel;
        private final Path file;

        WaitingOutput(FileDescriptor descriptor, String file) {
            this.channel = new FileOutputStream(descriptor).getChannel();
            this.file = Path.of(file);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            int failures = 0;
            for (int done = 0; done < length; ) {
                int count = writeSome(ByteBuffer.wrap(bytes, offset + done, Math.min(CHUNK, length - done)));
                done += count;
                if (count == 0) {
                    pause(failures++);
                } else {
                    failures = 0;
                }
            }
        }

        private int writeSome(ByteBuffer bytes) throws IOException {
            try {
                return channel.write(bytes);
            } catch (IOException e) {
                throw isPipeOrSocket(file) ? new ReaderLeftException(e) : e;
            }
        }
    }
}
