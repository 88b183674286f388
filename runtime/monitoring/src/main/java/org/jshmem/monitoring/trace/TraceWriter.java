package org.jshmem.monitoring.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jshmem.monitoring.trace.TraceLayout.EVENTS_AT;
import static org.jshmem.monitoring.trace.TraceLayout.EVENT_BYTES;
import static org.jshmem.monitoring.trace.TraceLayout.NAMES_AT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.monitoring.profile.FileOrigin;

/** Appends events to a trace file, over the oldest once it is full. Thread-safe. */
public final class TraceWriter {
    public static final long MIN_BYTES = 2L * EVENTS_AT;
    public static final long MAX_BYTES = 1L << 30;

    private static final int MAX_NAME_CHARS = 200;
    private static final String UNSAFE_FLAG = "--sun-misc-unsafe-memory-access=allow";
    private static final String QUIET_FLAGS =
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED --add-exports=java.base/sun.nio.ch=ALL-UNNAMED "
                    + UNSAFE_FLAG + " --enable-native-access=ALL-UNNAMED -Dslf4j.internal.verbosity=ERROR";

    private final Path path;
    private final MappedLog log;
    private final long capacity;
    private final long zero;
    private final AtomicLong next = new AtomicLong();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final Map<String, Integer> names = new ConcurrentHashMap<>();
    private int nameCount;
    private int nameBytes;

    private TraceWriter(Path path, MappedLog log, long capacity, long zero) {
        this.path = path;
        this.log = log;
        this.capacity = capacity;
        this.zero = zero;
    }

    /**
     * Starts a trace, in place of any earlier file.
     *
     * @param zero what {@link System#nanoTime} said at the origin's start
     */
    public static TraceWriter create(Path path, long maxBytes, FileOrigin origin, String host, long zero)
            throws IOException {
        MappedLog log = new MappedLog(path, maxBytes);
        TraceWriter writer = new TraceWriter(path, log, (maxBytes - EVENTS_AT) / EVENT_BYTES, zero);
        try {
            log.commit(EVENTS_AT);
        } catch (IOException e) {
            log.close();
            throw e;
        }
        log.write(0, TraceLayout.MAGIC);
        log.write(TraceLayout.JOB_AT, origin.job());
        log.write(TraceLayout.RANK_AT, origin.rank());
        log.write(TraceLayout.SIZE_AT, origin.size());
        log.write(TraceLayout.START_AT, origin.startMicros());
        log.write(TraceLayout.CAPACITY_AT, writer.capacity);
        writer.define(host);
        writer.names.put("", writer.define(""));
        log.publish(TraceLayout.VERSION_AT, TraceLayout.VERSION);
        return writer;
    }

    /**
     * Loads Chronicle Bytes, which takes a few tenths of a second.
     *
     * @param warn whether to name the flags without which the library prints warnings
     * @throws Fault when this JVM cannot load it
     */
    public static void loadLibrary(boolean warn) {
        Module base = Object.class.getModule();
        Module ours = TraceWriter.class.getModule();
        boolean exported = base.isExported("jdk.internal.ref", ours) && base.isExported("sun.nio.ch", ours);
        if (warn && !(exported && ours.isNativeAccessEnabled()) && !ours.isNamed()) {
            Log.warn("monitoring_trace loads Chronicle Bytes, which prints warnings unless java has the flags "
                    + QUIET_FLAGS + ". 'jshmem run' passes them.");
        }
        try {
            MappedLog.load();
        } catch (LinkageError e) {
            throw new Fault(
                    Fault.FaultKind.BAD_INPUT,
                    "monitoring_trace needs Chronicle Bytes, which this JVM cannot load. Give java the flag "
                            + UNSAFE_FLAG + ", and keep chronicle-bytes on the class path (on the module path, add"
                            + " --add-modules chronicle.bytes). 'jshmem run' does both.",
                    e);
        }
    }

    /** Appends an {@link TraceEvent} of the calling thread. The start is what {@link System#nanoTime} said. */
    public void append(
            EventCategory category, String name, String team, int peer, long bytes, long start, long duration) {
        if (stopped.get()) {
            return;
        }
        long number = next.incrementAndGet();
        long at = EVENTS_AT + (number - 1) % capacity * EVENT_BYTES;
        try {
            log.commit(at + EVENT_BYTES);
        } catch (IOException e) {
            if (stopped.compareAndSet(false, true)) {
                Log.warn("The trace " + path + " ends here, and the job goes on: " + e.getMessage() + ".");
            }
            return;
        }
        long time = start - zero;
        long parties =
                TraceLayout.packThreadAndPeer((int) Thread.currentThread().threadId(), peer);
        long labels = TraceLayout.labels(numberOf(name), numberOf(team), category);
        log.write(at + 8, time);
        log.write(at + 16, duration);
        log.write(at + 24, bytes);
        log.write(at + 32, parties);
        log.write(at + 40, TraceLayout.labelsWithChecksum(number, time, duration, bytes, parties, labels));
        log.publish(at, number);
    }

    public void close() throws IOException {
        if (stopped.compareAndSet(false, true)) {
            log.publish(TraceLayout.CLOSED_AT, next.get() + 1);
        }
        log.close();
    }

    private int numberOf(String name) {
        Integer known = names.get(name);
        return known != null ? known : defineOnce(name);
    }

    private synchronized int defineOnce(String name) {
        Integer known = names.get(name);
        if (known != null) {
            return known;
        }
        int number = define(name);
        if (number != TraceLayout.EMPTY_NAME) {
            names.put(name, number);
        }
        return number;
    }

    /** Adds a name to the file. Once there is no room, new names read as empty. */
    private synchronized int define(String name) {
        byte[] text = name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)).getBytes(UTF_8);
        ByteBuffer entry = ByteBuffer.allocate(Short.BYTES + text.length).order(ByteOrder.LITTLE_ENDIAN);
        if (NAMES_AT + nameBytes + entry.capacity() > EVENTS_AT) {
            return TraceLayout.EMPTY_NAME;
        }
        log.write(
                NAMES_AT + nameBytes,
                entry.putShort((short) text.length).put(text).array());
        nameBytes += entry.capacity();
        log.publish(TraceLayout.NAME_BYTES_AT, nameBytes);
        return nameCount++;
    }
}
