package org.jshmem.net;

import java.nio.ByteBuffer;
import java.util.function.IntSupplier;

/** A non-blocking socket in memory, whose bytes in flight a test can take out, change and put back. */
record MemoryWire(ByteBuffer incoming, ByteBuffer outgoing, IntSupplier limit) implements SocketIo {
    /** One that reads what it writes, and moves at most {@code limit} bytes in a call. */
    static MemoryWire looped(IntSupplier limit) {
        ByteBuffer queue = ByteBuffer.allocate(1 << 18);
        return new MemoryWire(queue, queue, limit);
    }

    static MemoryWire oneEnd() {
        return new MemoryWire(ByteBuffer.allocate(1024), ByteBuffer.allocate(1024), () -> Integer.MAX_VALUE);
    }

    @Override
    public int read(SocketRange into) {
        int count = move(incoming.flip(), into.buffer());
        incoming.compact();
        return count;
    }

    @Override
    public int write(SocketRange from, boolean more) {
        return move(from.buffer(), outgoing);
    }

    /** Removes all that has been written. */
    byte[] take() {
        byte[] bytes = new byte[outgoing.position()];
        outgoing.flip().get(bytes).clear();
        return bytes;
    }

    void deliver(byte[]... pieces) {
        for (byte[] piece : pieces) {
            incoming.put(piece);
        }
    }

    private int move(ByteBuffer from, ByteBuffer to) {
        int count = Math.min(limit.getAsInt(), Math.min(from.remaining(), to.remaining()));
        to.put(from.slice(from.position(), count));
        from.position(from.position() + count);
        return count;
    }
}
