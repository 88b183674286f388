package org.jshmem.frames;

import org.jshmem.spml.WaitReason;

/**
 * A wait for a peer's transport. Its two numbers are the peer, and 1 while there is no connection.
 *
 * @param what such as "a reply from"
 * @param network such as "TCP"
 */
public record NetworkWaitReason(String what, String network) implements WaitReason {
    @Override
    public String describe(long pe, long unconnected) {
        return what + " PE " + pe + " over " + network + (unconnected == 0 ? "" : ", which is not connected");
    }

    @Override
    public boolean endsByItself() {
        return true;
    }
}
