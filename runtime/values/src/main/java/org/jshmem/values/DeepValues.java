package org.jshmem.values;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads a value without recursion, so that its depth takes none of the thread's stack. The bytes are those
 * that the codecs give by themselves.
 */
final class DeepValues {
    /** A record, array or collection of which some parts are still to be written. */
    private static final class PartlyWritten {
        final CompositeCodec codec;
        final @Nullable Object[] parts;
        final int depth;
        final @Nullable Object ancestor;
        final int start;
        final @Nullable List<byte[]> toSort;
        int next;

        PartlyWritten(CompositeCodec codec, Object value, ValueWriter out) {
            this.codec = codec;
            parts = codec.writeHeader(value, out);
            depth = out.nesting.depth;
            ancestor = out.nesting.ancestor;
            start = out.size();
            toSort = out.isForKey() && codec.partsPerUnorderedEntry() > 0 ? new ArrayList<>() : null;
        }
    }

    /** A record, array or collection of which some parts are still to be read. */
    private record PartlyRead(CompositeCodec codec, long size, int depth, List<@Nullable Object> parts) {}

    private DeepValues() {}

    static void write(Codec codec, Object value, ValueWriter out) {
        Deque<PartlyWritten> open = new ArrayDeque<>();
        beginWrite(codec, value, out, open);
        while (!open.isEmpty()) {
            PartlyWritten whole = open.getFirst();
            int index = whole.next++;
            if (whole.toSort != null && index > 0 && index % whole.codec.partsPerUnorderedEntry() == 0) {
                CollectionCodecs.setAside(out, whole.start, whole.toSort);
            }
            if (index == whole.parts.length) {
                CollectionCodecs.finish(out, 0, open.pop().toSort);
                continue;
            }
            Object part = whole.parts[index];
            if (!whole.codec.isPrimitive(index)) {
                out.putBoolean(part != null);
            }
            if (part != null) {
                out.nesting.depth = whole.depth;
                out.nesting.ancestor = whole.ancestor;
                beginWrite(whole.codec.partCodec(index), part, out, open);
            }
        }
    }

    private static void beginWrite(Codec codec, Object value, ValueWriter out, Deque<PartlyWritten> open) {
        if (codec instanceof RecursiveCodec recursive) {
            beginWrite(recursive.descend(value, out), value, out, open);
        } else if (codec instanceof SealedCodec sealed) {
            beginWrite(sealed.writeMember(value, out), value, out, open);
        } else if (codec instanceof CompositeCodec composite) {
            open.push(new PartlyWritten(composite, value, out));
        } else {
            codec.write(value, out);
        }
    }

    @SuppressWarnings("NullAway") // Only a codec that skips gives null.
    static Object read(Codec codec, ValueReader in) {
        List<@Nullable Object> result = new ArrayList<>(1);
        Deque<PartlyRead> open = new ArrayDeque<>();
        beginRead(codec, in, open, result);
        while (!open.isEmpty()) {
            PartlyRead whole = open.getFirst();
            int index = whole.parts.size();
            if (index == whole.size) {
                open.pop();
                (open.isEmpty() ? result : open.getFirst().parts).add(whole.codec.assemble(whole.parts));
            } else if (whole.codec.isPrimitive(index) || in.getBoolean()) {
                in.nesting.depth = whole.depth;
                beginRead(whole.codec.partCodec(index), in, open, whole.parts);
            } else {
                whole.parts.add(null);
            }
        }
        return result.getFirst();
    }

    private static void beginRead(Codec codec, ValueReader in, Deque<PartlyRead> open, List<@Nullable Object> dest) {
        if (codec instanceof RecursiveCodec recursive) {
            beginRead(recursive.descend(in), in, open, dest);
        } else if (codec instanceof SealedCodec sealed) {
            beginRead(sealed.readMember(in), in, open, dest);
        } else if (codec instanceof CompositeCodec composite) {
            open.push(new PartlyRead(composite, composite.readHeader(in), in.nesting.depth, new ArrayList<>()));
        } else {
            dest.add(codec.read(in));
        }
    }
}
