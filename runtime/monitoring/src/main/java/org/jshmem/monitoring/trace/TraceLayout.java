package org.jshmem.monitoring.trace;

import java.nio.ByteOrder;

/**
 * The bytes of a trace file. Numbers are little-endian.
 *
 * <pre>
 *      0  magic "JSHMTRCE"
 *      8  version             written last
 *     16  job                 as in the profile
 *     24  rank
 *     32  number of PEs
 *     40  start               microseconds since 1970
 *     48  capacity            in events
 *     56  events written      plus 1, once the trace is closed; until then 0
 *     64  bytes of names in use
 *    128  names               each a 2-byte length and UTF-8; the first is the host's, the second is empty
 *  65536  events              event i is in slot i % capacity; the file grows until all slots exist
 *
 *  An event is six 8-byte words:
 *      0  i + 1               written last
 *      8  start               nanoseconds since the trace's start
 *     16  duration            nanoseconds; -1 says that a wait or collective has begun
 *     24  bytes
 *     32  thread (low half), peer or root (high half; -1 for none)
 *     40  name (bits 0-15), team's name (16-31), category (32-39), check of all the rest (40-63)
 * </pre>
 */
final class TraceLayout {
    static final long MAGIC = 0x454352544D48534AL;
    static final long VERSION = 1;

    static final int VERSION_AT = 8;
    static final int JOB_AT = 16;
    static final int RANK_AT = 24;
    static final int SIZE_AT = 32;
    static final int START_AT = 40;
    static final int CAPACITY_AT = 48;
    static final int CLOSED_AT = 56;
    static final int NAME_BYTES_AT = 64;
    static final int NAMES_AT = 128;
    static final int EVENTS_AT = 1 << 16;
    static final int EVENT_BYTES = 48;

    static final int EMPTY_NAME = 1;

    private static final int CHECK_SHIFT = 40;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private TraceLayout() {}

    /** What a store in this machine's byte order must write. */
    static long toLittleEndian(long value) {
        return ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? value : Long.reverseBytes(value);
    }

    static long packThreadAndPeer(int thread, int peer) {
        return (long) peer << 32 | Integer.toUnsignedLong(thread);
    }

    static long labels(int name, int team, EventCategory category) {
        return (long) category.ordinal() << 32 | (long) team << 16 | name;
    }

    /** The last word of an event. Its check shows an event that a kill, or a writer one lap ahead, left half written. */
    static long labelsWithChecksum(long number, long start, long duration, long bytes, long parties, long labels) {
        long unsealed = labels & ((1L << CHECK_SHIFT) - 1);
        long check = mix(mix(mix(mix(mix(mix(0, number), start), duration), bytes), parties), unsealed);
        return (check >>> CHECK_SHIFT << CHECK_SHIFT) | unsealed;
    }

    private static long mix(long check, long word) {
        return (Long.rotateLeft(check, 23) ^ word) * GOLDEN_RATIO;
    }
}
