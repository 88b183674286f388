package org.jshmem.memheap;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.mca.errors.Quietly;

/** The heaps that one job has mapped into this JVM. PEs that are threads share them, until the last one leaves. */
public final class SharedHeapMappings {
    private final Map<Path, HeapMapping> byPath = new HashMap<>();
    private Arena arena = Arena.ofShared();
    private int users;

    public SharedHeapMappings() {}

    synchronized void enter() {
        users++;
    }

    synchronized HeapMapping attach(Path path, long bytes, HeapPages pages) throws IOException {
        HeapMapping known = byPath.get(path);
        if (known != null) {
            return known;
        }
        FileChannel channel = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
        // A mapping that starts on a huge page has lengthened the file by one.
        if (channel.size() != bytes && channel.size() != bytes + PageCollapser.HUGE_PAGE) {
            channel.close();
            throw new IOException("the file is not " + bytes + " bytes long");
        }
        return add(path, channel, bytes, pages);
    }

    synchronized HeapMapping add(Path path, FileChannel channel, long bytes, HeapPages pages) throws IOException {
        try {
            HeapMapping mapping = new HeapMapping(channel, bytes, pages, arena);
            byPath.put(path, mapping);
            return mapping;
        } catch (IOException e) {
            Quietly.close(channel);
            throw e;
        }
    }

    synchronized void leave() {
        if (--users == 0) {
            arena.close();
            byPath.values().forEach(HeapMapping::close);
            byPath.clear();
            // A PE may fail and leave before a slower one has entered.
            arena = Arena.ofShared();
        }
    }
}
