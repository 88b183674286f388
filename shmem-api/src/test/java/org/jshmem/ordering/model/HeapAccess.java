package org.jshmem.ordering.model;

import java.lang.invoke.VarHandle.AccessMode;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One step of an actor.
 *
 * @param site where the product makes it, as {@code Class.method:accessMode}
 * @param address as {@link HeapAddresses} gives it
 * @param data what a store writes
 * @param update what an update makes of the word that it reads
 */
@SuppressWarnings("ArrayRecordComponent")
record HeapAccess(
        AccessKind kind,
        Ordering ordering,
        String site,
        long address,
        int bytes,
        byte @Nullable [] data,
        @Nullable LongUnaryOperator update) {
    enum AccessKind {
        LOAD,
        STORE,
        UPDATE,
        FENCE
    }

    /** A volatile access counts only as acquiring and releasing, so a protocol that passes here has a margin. */
    enum Ordering {
        PLAIN,
        OPAQUE,
        ACQUIRE,
        RELEASE,
        ACQUIRE_RELEASE,
        FULL;

        static Ordering of(AccessMode mode) {
            String name = mode.methodName();
            if (mode == AccessMode.GET || mode == AccessMode.SET) {
                return PLAIN;
            } else if (name.endsWith("Opaque")) {
                return OPAQUE;
            } else if (name.endsWith("Acquire")) {
                return ACQUIRE;
            }
            return name.endsWith("Release") ? RELEASE : ACQUIRE_RELEASE;
        }

        boolean acquires() {
            return this == ACQUIRE || this == ACQUIRE_RELEASE || this == FULL;
        }

        boolean releases() {
            return this == RELEASE || this == ACQUIRE_RELEASE || this == FULL;
        }
    }

    /** The same access, still atomic, but ordering nothing. */
    HeapAccess weakened() {
        return new HeapAccess(kind, Ordering.OPAQUE, site, address, bytes, data, update);
    }

    boolean overlaps(HeapAccess other) {
        return address < other.address + other.bytes && other.address < address + bytes;
    }

    /** Whether no other actor can tell when this happens, unless the two race. */
    boolean isPrivate() {
        return kind == AccessKind.FENCE ? ordering != Ordering.FULL : ordering == Ordering.PLAIN;
    }
}
