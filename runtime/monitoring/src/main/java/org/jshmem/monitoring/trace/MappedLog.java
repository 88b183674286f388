package org.jshmem.monitoring.trace;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.PointerBytesStore;

/**
 * A growing file, written through Chronicle Bytes. This is the only class that loads that library.
 *
 * <p>The JDK maps the file, since Chronicle's own mapping loads native code. The collector unmaps it, so a thread that
 * is still writing when the job fails touches no freed memory.
 */
final class MappedLog {
    private static final int GROWTH = 1 << 16;

    private final PointerBytesStore store = BytesStore.nativePointer();
    private final RandomAccessFile file;
    private final MemorySegment mapping;
    private volatile long committed;

    MappedLog(Path path, long maxBytes) throws IOException {
        // A new file, since something may still map the old one.
        Files.deleteIfExists(path);
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            mapping = file.getChannel().map(MapMode.READ_WRITE, 0, maxBytes, Arena.ofAuto());
            file.setLength(0);
        } catch (IOException e) {
            file.close();
            throw e;
        }
        store.set(mapping.address(), maxBytes);
    }

    /** Initializes the library, or throws a LinkageError. */
    static void load() {
        BytesStore.nativePointer().releaseLast();
    }

    /** Makes the first bytes writable. Writing zeros finds a full disk; a store into a hole would raise SIGBUS. */
    void commit(long bytes) throws IOException {
        if (bytes > committed) {
            grow(bytes);
        }
    }

    void write(long at, long value) {
        try {
            store.writeLong(at, TraceLayout.toLittleEndian(value));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    void write(long at, byte[] bytes) {
        try {
            store.write(at, bytes);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Writes a word that nobody sees before the earlier ones. */
    void publish(long at, long value) {
        try {
            store.writeOrderedLong(at, TraceLayout.toLittleEndian(value));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Ends growth. What was committed stays writable. */
    synchronized void close() throws IOException {
        file.close();
    }

    private synchronized void grow(long bytes) throws IOException {
        while (committed < bytes) {
            int more = (int) Math.min(GROWTH, mapping.byteSize() - committed);
            file.seek(committed);
            file.write(new byte[more]);
            committed = committed + more;
        }
    }
}
