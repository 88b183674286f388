package org.jshmem.tasks;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueWriter;

/** Runs of results as one array, to go between PEs. Two such arrays, joined, are another. */
final class RunPackets {
    static final byte[] EMPTY = {};

    private static final int HEAD_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private RunPackets() {}

    static long size(ResultRun run) {
        return (long) HEAD_BYTES + run.bytes().length;
    }

    static byte[] pack(List<ResultRun> runs) {
        ByteBuffer packet = ByteBuffer.allocate(
                checked(runs.stream().mapToLong(RunPackets::size).sum()));
        for (ResultRun run : runs) {
            packet.putLong(run.from())
                    .putLong(run.to())
                    .putInt(run.bytes().length)
                    .put(run.bytes());
        }
        return packet.array();
    }

    static List<ResultRun> unpack(byte[] bytes) {
        List<ResultRun> runs = new ArrayList<>();
        for (ByteBuffer packet = ByteBuffer.wrap(bytes); packet.hasRemaining(); ) {
            ResultRun run = new ResultRun(packet.getLong(), packet.getLong(), new byte[packet.getInt()]);
            packet.get(run.bytes());
            runs.add(run);
        }
        return runs;
    }

    static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, checked((long) first.length + second.length));
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    private static int checked(long bytes) {
        if (bytes > ValueWriter.MAX_BYTES) {
            throw new IllegalArgumentException("the results are too large to send: " + bytes
                    + " bytes must travel together, and the limit is 1 GiB. Let the tasks write files instead.");
        }
        return (int) bytes;
    }
}
