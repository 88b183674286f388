package org.jshmem.memheap;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.topology.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * The pages behind this PE's heap. They are committed by writing to the file, where a lack of space is an exception;
 * through the mapping it would be SIGBUS. RandomAccessFile, unlike a channel, survives an interrupt.
 */
final class PageCommitter {
    private static final int WRITE_BYTES = 256 << 10;

    /** Free memory is checked again after each such step, since the host's other PEs commit at the same time. */
    private static final long CHECK_BYTES = 16 << 20;

    private static final long MEMORY_RESERVE = 32 << 20;

    private final RandomAccessFile file;
    private final MemorySegment memory;
    private final File folder;
    private final int pesOnHost;
    private final HeapPages pages;

    PageCommitter(RandomAccessFile file, MemorySegment memory, File folder, int pesOnHost, HeapPages pages) {
        this.file = file;
        this.memory = memory;
        this.folder = folder;
        this.pesOnHost = pesOnHost;
        this.pages = pages;
    }

    /** Commits a range, or says why not. A refusal may leave part of it committed. */
    synchronized @Nullable String commit(long from, long to) {
        if (pages.reserved()) {
            return null;
        }
        long space = folder.getUsableSpace();
        // A file system with no size limit reports no space at all.
        if (to - from > space && folder.getTotalSpace() > 0) {
            return noSpace(space);
        }
        byte[] zeros = new byte[(int) Math.min(WRITE_BYTES, to - from)];
        try {
            file.seek(from);
            for (long at = from; at < to; at += zeros.length) {
                boolean checkpoint = (at - from) % CHECK_BYTES == 0 && (at > from || crossesCheck(from, to));
                String refusal = checkpoint ? checkMemory(to - at) : null;
                if (refusal != null) {
                    return refusal;
                }
                file.write(zeros, 0, (int) Math.min(zeros.length, to - at));
            }
            if (pages.collapsed()) {
                collapse(from, to);
            }
            return null;
        } catch (IOException e) {
            return noSpace(space) + " (" + e.getMessage() + ")";
        }
    }

    /** Takes the huge pages that this range has completed. */
    private void collapse(long from, long to) {
        long first = from & -PageCollapser.HUGE_PAGE;
        long end = to & -PageCollapser.HUGE_PAGE;
        if (first < end) {
            PageCollapser.collapse(memory.asSlice(first, end - first));
        }
    }

    void zero(long offset, long bytes) {
        memory.asSlice(offset, bytes).fill((byte) 0);
    }

    boolean isEnd(long offset) {
        return offset == memory.byteSize();
    }

    /** Whether a region with this end can give pages back. Reserved ones might not be had again. */
    boolean canTruncate(long end) {
        return isEnd(end) && !pages.reserved();
    }

    /** Turns everything from this offset on into a hole again. */
    synchronized void truncate(long from) {
        try {
            file.setLength(from);
            file.setLength(memory.byteSize());
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM, "Cannot shrink the heap file in " + folder + ": " + e.getMessage(), e);
        }
    }

    synchronized void close() {
        Quietly.close(file);
    }

    private static boolean crossesCheck(long from, long to) {
        return from / CHECK_BYTES != to / CHECK_BYTES;
    }

    private @Nullable String checkMemory(long bytes) {
        long available = HostMemory.availableBytes();
        long peersNextStep = Math.min(bytes, CHECK_BYTES) * (pesOnHost - 1);
        if (bytes + peersNextStep + MEMORY_RESERVE <= available) {
            return null;
        }
        return "the host has " + ValueFormats.bytes(available) + " of memory left for its " + pesOnHost
                + " PEs.\nAllocate less, use more hosts, or raise the container's memory limit.";
    }

    private String noSpace(long space) {
        return folder + " has " + ValueFormats.bytes(space) + " free of " + ValueFormats.bytes(folder.getTotalSpace())
                + ", for "
                + pesOnHost + (pesOnHost == 1 ? " PE" : " PEs")
                + ".\nPoint memheap_dir at a larger file system or, in Docker, raise --shm-size.";
    }
}
