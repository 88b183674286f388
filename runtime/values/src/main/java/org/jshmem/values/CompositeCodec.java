package org.jshmem.values;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of a record, array or collection, which {@link DeepValues} can also drive one part at a time. */
interface CompositeCodec extends Codec {
    /** Writes what comes before the parts, and returns them. */
    @Nullable
    Object[] writeHeader(Object value, ValueWriter out);

    /** Reads what comes before the parts, and returns their number. */
    long readHeader(ValueReader in);

    Codec partCodec(int index);

    /** A primitive part has no byte that allows for null. */
    default boolean isPrimitive(int index) {
        return false;
    }

    /** How many parts make one entry, if the entries' order does not count in a key. Otherwise 0. */
    default int partsPerUnorderedEntry() {
        return 0;
    }

    Object assemble(List<@Nullable Object> parts);
}
