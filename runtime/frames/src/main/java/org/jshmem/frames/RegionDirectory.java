package org.jshmem.frames;

import java.net.ProtocolException;

/** Tells peers how to reach a part of this PE's heap without frames, on a transport that has such a way. */
public interface RegionDirectory {
    /** How many words describe a region. The transport says what they mean. */
    int REGION_WORDS = 4;

    /** Describes the region that holds this offset. */
    default void describeRegion(long offset, long[] words) throws ProtocolException {
        throw new ProtocolException("a frame asks for a region, and this transport has none");
    }
}
