package org.jshmem.data.files;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jshmem.Checkpoint;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.box.IndexBox;
import org.jshmem.internal.CompoundCall;

/**
 * NumPy files, of which each PE of a team reads or writes its own box. All calls are collective, and throw
 * ShmemException on every PE if one fails. A box passes through buffers of a fixed size, piece by piece.
 */
public final class NpyFile {
    @FunctionalInterface
    private interface FileAccess {
        void transfer(ByteBuffer bytes, long position) throws IOException;
    }

    private static final int PIECE_ELEMENTS = 1 << 17;

    private NpyFile() {}

    /**
     * Writes version 1.0, little-endian and in C order, whole or not at all. The elements may be of any primitive type
     * of number.
     *
     * @param subject the array or grid, as a report of a mismatch names it
     * @param identity the same on all PEs if they mean the same array or grid
     */
    public static void write(Team team, Path path, Checkpoint.Distributed data, String subject, long identity) {
        NpyType type = NpyType.of(data.elementType());
        ByteBuffer header = NpyHeader.encode(type, data.shape());
        long length = header.limit() + Arrays.stream(data.shape()).reduce(type.bytes, (a, b) -> a * b);
        try (CompoundCall call = SharedPaths.openCall(team, callName(data, "writeNpy"), path, subject, identity);
                TeamOutputFile file = TeamOutputFile.create(call, team, path)) {
            file.commit(length, part -> {
                if (team.myPe() == 0) {
                    part.write(header, 0);
                }
                writeBox(part, header.limit(), data);
            });
        }
    }

    /** Fills an array of the file's shape. A file that is refused changes nothing. The arguments are as for a write. */
    public static void read(Team team, Path path, Checkpoint.Distributed data, String subject, long identity) {
        List<Long> shape = Arrays.stream(data.shape()).boxed().toList();
        NpyType type = NpyType.of(data.elementType());
        try (CompoundCall call = SharedPaths.openCall(team, callName(data, "readNpy"), path, subject, identity);
                TeamInputFile file = TeamInputFile.open(call, team, path)) {
            AtomicReference<NpyHeader> header = new AtomicReference<>();
            file.step(() -> {
                NpyHeader found = NpyHeader.read(file, type);
                if (!found.shape().equals(shape)) {
                    throw found.wrongShape(NpyHeader.tuple(shape));
                }
                header.set(found);
            });
            file.step(() -> readBox(file, Objects.requireNonNull(header.get()), data));
        }
    }

    /** Reads a vector into an array that is made for its length, and frees that if the reading fails. */
    public static <A extends Checkpoint.Distributed> A readVector(
            Team team, Path path, Class<A> arrayType, Class<?> elementType, LongFunction<A> create, Consumer<A> free) {
        try (CompoundCall call = SharedPaths.openCall(team, arrayType.getSimpleName() + ".readNpy", path, "", 0);
                TeamInputFile file = TeamInputFile.open(call, team, path)) {
            AtomicReference<NpyHeader> found = new AtomicReference<>();
            file.step(() ->
                    found.set(NpyHeader.read(file, NpyType.of(elementType)).asVector()));
            NpyHeader header = Objects.requireNonNull(found.get());
            A array = create.apply(header.shape().getFirst());
            try {
                file.step(() -> readBox(file, header, array));
            } catch (ShmemException e) {
                free.accept(array);
                throw e;
            }
            return array;
        }
    }

    private static String callName(Checkpoint.Distributed data, String method) {
        return data.getClass().getSimpleName() + "." + method;
    }

    /** Writes this PE's box of an array that follows a header, little-endian and in C order. */
    public static void writeBox(DraftPart part, long headerBytes, Checkpoint.Distributed data) throws IOException {
        NpyType type = NpyType.of(data.elementType());
        long[] shape = data.shape();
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
                transfer(piece, shape, type, stored, headerBytes, part::write);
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
            IndexBox piece, long[] shape, NpyType type, ByteBuffer buffer, long headerBytes, FileAccess file)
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
}
