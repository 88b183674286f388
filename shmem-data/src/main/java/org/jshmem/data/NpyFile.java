package org.jshmem.data;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.Checkpoint;
import org.jshmem.Team;

/**
 * NumPy files, of which each PE of a team reads or writes its own box. All calls are collective, and throw
 * ShmemException on every PE if one fails. A box passes through buffers of a fixed size, piece by piece.
 */
final class NpyFile {
    @FunctionalInterface
    private interface FileAccess {
        void transfer(ByteBuffer bytes, long position) throws IOException;
    }

    private static final int PIECE_ELEMENTS = 1 << 17;

    private NpyFile() {}

    /** Writes version 1.0, little-endian and in C order, whole or not at all. */
    static void write(Team team, Path path, Checkpoint.Distributed data) {
        try (TeamOutputFile file = TeamOutputFile.create(team, path)) {
            file.commit(draft -> writeBox(draft, data, team.myPe() == 0));
        }
    }

    /** Fills an array of the file's shape. A file that is refused changes nothing. */
    static void read(Team team, Path path, Checkpoint.Distributed data) {
        List<Long> shape = Arrays.stream(data.shape()).boxed().toList();
        NpyType type = NpyType.of(data.elementType());
        try (TeamInputFile file = TeamInputFile.open(team, path)) {
            file.step(() -> {
                NpyHeader header = NpyHeader.read(file, type);
                if (!header.shape().equals(shape)) {
                    throw wrongShape(header, NpyHeader.tuple(shape));
                }
            });
            file.step(() -> readBox(file, NpyHeader.read(file, type), data));
        }
    }

    /** The length of a file of one dimension, whose elements fit this type. */
    static long length(Team team, Path path, Class<?> elementType) {
        AtomicLong length = new AtomicLong();
        try (TeamInputFile file = TeamInputFile.open(team, path)) {
            file.step(() -> {
                NpyHeader header = NpyHeader.read(file, NpyType.of(elementType));
                if (header.shape().size() != 1) {
                    throw wrongShape(header, "one dimension");
                }
                length.set(header.shape().getFirst());
            });
        }
        return length.get();
    }

    private static void writeBox(FileChannel draft, Checkpoint.Distributed data, boolean withHeader)
            throws IOException {
        NpyType type = NpyType.of(data.elementType());
        long[] shape = data.shape();
        ByteBuffer header = NpyHeader.encode(type, shape);
        FileAccess writer = (bytes, position) -> {
            for (long at = position; bytes.hasRemaining(); ) {
                at += draft.write(bytes, at);
            }
        };
        if (withHeader) {
            writer.transfer(header, 0);
        }
        IndexBox box = new IndexBox(data.boxStart(), data.boxEnd());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment elements = buffer(arena, box, type);
            ByteBuffer own = elements.asByteBuffer().order(ByteOrder.nativeOrder());
            ByteBuffer stored = elements.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
            box.forEachPiece(PIECE_ELEMENTS, false, piece -> {
                piece.forEachRow((first, before) -> data.copyRunTo(first, row(elements, piece, before, type)));
                if (!own.order().equals(stored.order())) {
                    for (int i = 0, size = (int) piece.size(); i < size; i++) {
                        type.widen(own, i, type, stored, i);
                    }
                }
                transfer(piece, shape, type, stored, header.limit(), writer);
            });
        }
    }

    private static void readBox(TeamInputFile file, NpyHeader header, Checkpoint.Distributed data) throws IOException {
        NpyType type = NpyType.of(data.elementType());
        long[] shape = data.shape();
        boolean transposed = header.fortranOrder() && shape.length > 1;
        boolean converts =
                transposed || header.type() != type || !header.order().equals(ByteOrder.nativeOrder());
        IndexBox box = new IndexBox(data.boxStart(), data.boxEnd());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment elements = buffer(arena, box, type);
            ByteBuffer own = elements.asByteBuffer().order(ByteOrder.nativeOrder());
            ByteBuffer stored =
                    converts ? buffer(arena, box, header.type()).asByteBuffer().order(header.order()) : own;
            box.forEachPiece(PIECE_ELEMENTS, transposed, piece -> {
                if (transposed) {
                    transfer(
                            piece.transposed(),
                            IndexBox.reversed(shape),
                            header.type(),
                            stored,
                            header.bytes(),
                            file::read);
                } else {
                    transfer(piece, shape, header.type(), stored, header.bytes(), file::read);
                }
                int length = (int) piece.rowLength();
                int stride = transposed ? (int) piece.size() / length : 1;
                piece.forEachRow((first, before) -> {
                    int from = transposed ? (int) piece.fortranPosition(first) : before;
                    for (int i = 0; converts && i < length; i++) {
                        header.type().widen(stored, from + i * stride, type, own, before + i);
                    }
                    data.copyRunFrom(first, row(elements, piece, before, type));
                });
            });
        }
    }

    /** Moves a piece between a buffer and a file, both in C order, in runs that are as long as the file allows. */
    private static void transfer(
            IndexBox piece, long[] shape, NpyType type, ByteBuffer buffer, int headerBytes, FileAccess file)
            throws IOException {
        int axis = piece.contiguousAxis(shape);
        int runBytes = piece.runLength(axis) * type.bytes;
        piece.forEachRun(axis, (first, before) -> {
            long position = 0;
            for (int i = 0; i < shape.length; i++) {
                position = position * shape[i] + first[i];
            }
            file.transfer(buffer.slice(before * type.bytes, runBytes), headerBytes + position * type.bytes);
        });
    }

    private static MemorySegment buffer(Arena arena, IndexBox box, NpyType type) {
        return arena.allocate(Math.min(box.size(), PIECE_ELEMENTS) * type.bytes, type.bytes);
    }

    private static MemorySegment row(MemorySegment elements, IndexBox piece, long before, NpyType type) {
        return elements.asSlice(before * type.bytes, piece.rowLength() * type.bytes);
    }

    private static IOException wrongShape(NpyHeader header, String wanted) {
        return new IOException(
                "it has the shape " + NpyHeader.tuple(header.shape()) + ", but " + wanted + " is wanted");
    }
}
