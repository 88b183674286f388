package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.Consumer;
import org.jshmem.frames.AgentWork;
import org.jshmem.frames.PeerConnection;

/** The agent's work on sockets: it sleeps in a selector, reads the connections that are ready, and makes new ones. */
final class SelectorWork implements AgentWork {
    private final Selector selector;
    private final Connector connector;
    private final Runnable cleanup;
    private final Consumer<SelectionKey> onReady = this::onReady;
    private boolean moved;

    SelectorWork(Selector selector, Connector connector, Runnable cleanup) {
        this.selector = selector;
        this.connector = connector;
        this.cleanup = cleanup;
    }

    @Override
    public boolean advance() {
        return connector.advance();
    }

    @Override
    public boolean serveNow() throws IOException {
        moved = false;
        selector.selectNow(onReady);
        return moved;
    }

    @Override
    public boolean serveWithin(long millis) throws IOException {
        moved = false;
        selector.select(onReady, millis);
        return moved;
    }

    @Override
    public void cleanUp() {
        cleanup.run();
    }

    private void onReady(SelectionKey key) {
        try {
            if (key.attachment() instanceof PeerConnection connection) {
                moved |= connection.receive();
            } else {
                connector.onReady(key);
                moved = true;
            }
        } catch (CancelledKeyException _) {
            // Another key's handler has closed this one.
        }
    }
}
