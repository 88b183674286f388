package org.jshmem.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32C;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.ElementType;

/**
 * A symmetric array, which every PE writes, or a replicated one, which only PE 0 does. The section is the elements and
 * then their CRC-32C.
 */
public final class SegmentEntry extends CheckpointEntry {
    private static final int CHUNK_BYTES = 256 << 10;

    private final SavedEntry description;
    private final MemorySegment elements;
    private final BooleanSupplier isFreed;

    /** The kind is that of a symmetric array or of a replicated one. */
    public SegmentEntry(
            String name, SavedEntry.EntryKind kind, ElementType type, MemorySegment elements, BooleanSupplier isFreed) {
        this.description = SavedEntry.ofNumbers(name, kind, type, elements.byteSize() / type.bytes());
        this.elements = elements;
        this.isFreed = isFreed;
    }

    @Override
    public SavedEntry describe() {
        return description;
    }

    @Override
    public boolean isFreed() {
        return isFreed.getAsBoolean();
    }

    boolean isReplicated() {
        return description.kind() == SavedEntry.EntryKind.REPLICATED;
    }

    /** Of a replicated array's bits. One changed element always shows. */
    long hash() {
        long hash = 0;
        for (long at = 0; at < elements.byteSize(); at += Long.BYTES) {
            hash = CallSignature.mix(hash + elements.get(JAVA_LONG, at) + 1);
        }
        return hash;
    }

    @Override
    long[] write(ChunkedFileWriter out, int pe) throws IOException {
        if (writerFor(pe) == pe) {
            out.appendChecked(elements, description.elementType());
        }
        return new long[0];
    }

    @Override
    long sectionBytes(int pe, long[] numbers) {
        return writerFor(pe) == pe ? elements.byteSize() + PeFileLayout.CHECKSUM_BYTES : 0;
    }

    @Override
    void verify(SaveReader save) throws IOException {
        read(save, false);
    }

    void load(SaveReader save) throws IOException {
        read(save, true);
    }

    private void read(SaveReader save, boolean intoArray) throws IOException {
        SaveReader.FileSection section = save.section(this, writerFor(save.rank()));
        CRC32C crc = new CRC32C();
        for (long at = 0; at < elements.byteSize(); at += CHUNK_BYTES) {
            MemorySegment chunk = section.read(at, Math.min(CHUNK_BYTES, elements.byteSize() - at));
            crc.update(chunk.asByteBuffer());
            if (intoArray) {
                PeFileLayout.copyElements(chunk, elements.asSlice(at), description.elementType());
            }
        }
        section.requireChecksum(section.read(elements.byteSize(), PeFileLayout.CHECKSUM_BYTES), crc);
    }

    private int writerFor(int pe) {
        return isReplicated() ? 0 : pe;
    }
}
