package org.jshmem.frames;

import java.io.IOException;

/** A transport's part of what the {@link ProgressAgent} does. Only the agent's thread calls it. */
public interface AgentWork {
    /** Does what depends on the time, such as giving up on a peer. Returns whether more of that is to come. */
    boolean advance();

    /** Handles what has arrived, and returns whether there was anything. */
    boolean serveNow() throws IOException;

    /** The same, but first sleeps until there is something, for at most so long. Zero is no limit. */
    boolean serveWithin(long millis) throws IOException;

    /** Frees what idle connections no longer need. It asks for another call if there will be more to free. */
    void cleanUp();
}
