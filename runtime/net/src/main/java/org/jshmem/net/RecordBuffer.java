package org.jshmem.net;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The bytes from {@code head} to {@code tail} of an array, since the JDK's cipher is fast only on arrays. It owns a small
 * array, and borrows a large one while it holds more, so an idle connection costs little. Guarded by its owner.
 */
final class RecordBuffer {
    static final int SMALL_BYTES = 512;

    /** Two of the longest records share a system call, and still fit in the cache. */
    static final int LARGE_BYTES = 2 * (RecordLayout.MAX_PAYLOAD + RecordLayout.OVERHEAD);

    private static final int MAX_SPARES = 64;

    /** The large arrays that no connection of this JVM is using. Guarded by itself. */
    private static final Deque<RecordArray> SPARES = new ArrayDeque<>();

    private record RecordArray(
            @SuppressWarnings("ArrayRecordComponent") byte[] bytes, SocketRange range) {
        static RecordArray allocate(int length) {
            byte[] bytes = new byte[length];
            return new RecordArray(bytes, SocketRange.of(bytes));
        }
    }

    private final RecordArray own = RecordArray.allocate(SMALL_BYTES);
    private RecordArray current = own;

    byte[] bytes = own.bytes;
    int head;
    int tail;

    int size() {
        return tail - head;
    }

    SocketRange contents() {
        return current.range.select(head, tail);
    }

    SocketRange room() {
        return current.range.select(tail, bytes.length);
    }

    /** Moves the contents to the start of an array of at least this length, or else of a large one. */
    void reserve(int length) {
        byte[] before = bytes;
        if (length > SMALL_BYTES && bytes.length == SMALL_BYTES) {
            current = borrow();
            bytes = current.bytes;
        }
        if (head != tail && (head > 0 || bytes != before)) {
            System.arraycopy(before, head, bytes, 0, size());
        }
        tail -= head;
        head = 0;
    }

    /** Gives a large array back, if nothing is left in it. */
    void shrinkIfEmpty() {
        if (head == tail && bytes.length > SMALL_BYTES) {
            synchronized (SPARES) {
                if (SPARES.size() < MAX_SPARES) {
                    SPARES.addLast(current);
                }
            }
            current = own;
            bytes = own.bytes;
            head = 0;
            tail = 0;
        }
    }

    /** The one that came back last, since a cache may still hold it. */
    private static RecordArray borrow() {
        RecordArray spare;
        synchronized (SPARES) {
            spare = SPARES.pollLast();
        }
        return spare != null ? spare : RecordArray.allocate(LARGE_BYTES);
    }
}
