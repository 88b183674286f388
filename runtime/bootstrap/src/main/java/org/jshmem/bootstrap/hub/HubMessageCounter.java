package org.jshmem.bootstrap.hub;

import java.util.concurrent.atomic.AtomicLong;

/** The messages that the hub or one PE has sent and received, apart from handshakes. Thread-safe. */
public final class HubMessageCounter {
    private final AtomicLong messages = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    HubMessageCounter() {}

    public long messages() {
        return messages.get();
    }

    public long bytes() {
        return bytes.get();
    }

    void add(int messageBytes) {
        messages.incrementAndGet();
        bytes.addAndGet(messageBytes);
    }
}
