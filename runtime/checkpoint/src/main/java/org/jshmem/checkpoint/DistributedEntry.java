package org.jshmem.checkpoint;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.box.IndexBox;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;

/**
 * A distributed array or a grid. A PE's numbers are the corners of its box. Its section is that box cut into
 * <b>blocks</b>, in C order, each with its elements in C order and then their CRC-32C. Blocks are nearly cubes, so a PE
 * that restores any other box reads little beyond it.
 */
public final class DistributedEntry extends CheckpointEntry {
    private static final int MAX_BLOCK_BYTES = 64 << 10;

    @FunctionalInterface
    private interface BlockAction {
        /** The offset is the block's in the section. */
        void accept(IndexBox block, long offset) throws IOException;
    }

    private final String name;
    private final DistributedData data;
    private final ElementType type;

    public DistributedEntry(String name, DistributedData data) {
        Class<?> element = data.elementType();
        this.name = name;
        this.data = data;
        this.type = Stream.of(ElementType.values())
                .filter(known ->
                        element.isPrimitive() && ValueFormats.name(known).equals(element.getName()))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("the element type of '" + name + "' is "
                        + element.getName() + ", but must be byte, short, int, long, float or double"));
    }

    @Override
    public SavedEntry describe() {
        return SavedEntry.ofNumbers(
                name, SavedEntry.EntryKind.DISTRIBUTED, type, data.shape().get());
    }

    @Override
    public boolean isFreed() {
        return data.isFreed().getAsBoolean();
    }

    @Override
    long[] write(ChunkedFileWriter out, int pe) throws IOException {
        IndexBox own = ownBox();
        MemorySegment buffer = out.scratch(MAX_BLOCK_BYTES);
        forEachBlock(own, (block, _) -> {
            copyRuns(block, block, buffer, true);
            out.appendChecked(buffer.asSlice(0, bytes(block)), type);
        });
        return own.corners();
    }

    /** Takes all PEs' boxes. Each PE checks that no other overlaps its own. */
    void requireExactCover(List<IndexBox> boxes, int rank) {
        IndexBox own = boxes.get(rank);
        long covered = 0;
        for (int pe = 0; pe < boxes.size(); pe++) {
            IndexBox box = boxes.get(pe);
            if (pe != rank && box.intersection(own).size() > 0) {
                throw Fault.badInput("its box of '" + name + "', " + own + ", overlaps PE " + pe + "'s, " + box
                        + ". Each element must belong to one PE of the job.");
            }
            covered += box.size();
        }
        long points = IndexBox.whole(describe().shape()).size();
        if (covered < points) {
            throw Fault.badInput("the PEs' boxes of '" + name + "' cover " + covered + " of its " + points
                    + " elements. Each element must belong to one PE of the job.");
        }
    }

    @Override
    long sectionBytes(int pe, long[] numbers) {
        IndexBox box = IndexBox.of(numbers);
        long[] sides = blockSides(box);
        long blocks = 1;
        for (int d = 0; d < sides.length; d++) {
            blocks *= Math.ceilDiv(box.side(d), sides[d]);
        }
        return bytes(box) + blocks * PeFileLayout.CHECKSUM_BYTES;
    }

    @Override
    void verify(SaveReader save) throws IOException {
        read(save, false);
    }

    void load(SaveReader save) throws IOException {
        read(save, true);
    }

    private void read(SaveReader save, boolean intoData) throws IOException {
        IndexBox own = ownBox();
        long found = 0;
        for (int pe = 0; pe < save.savingPes(); pe++) {
            IndexBox saved = IndexBox.of(save.numbers(this, pe));
            long shared = saved.intersection(own).size();
            if (shared > 0) {
                read(save.section(this, pe), saved, own, intoData);
                found += shared;
            }
        }
        if (found != own.size()) {
            throw DamagedFile.of("its manifest", "the boxes of '" + name + "' do not fit together");
        }
    }

    private void read(SaveReader.FileSection section, IndexBox saved, IndexBox own, boolean intoData)
            throws IOException {
        forEachBlock(saved, (block, offset) -> {
            IndexBox wanted = block.intersection(own);
            if (wanted.size() > 0) {
                MemorySegment elements = section.readChecked(offset, bytes(block));
                if (intoData) {
                    PeFileLayout.copyElements(elements, elements, type);
                    copyRuns(wanted, block, elements, false);
                }
            }
        });
    }

    /** Copies a part of a block between the program's data and the block's elements. */
    private void copyRuns(IndexBox part, IndexBox block, MemorySegment elements, boolean saving) {
        long[] first = part.start().clone();
        long[] steps = new long[first.length];
        Arrays.fill(steps, 1);
        long runLength = part.side(first.length - 1);
        steps[first.length - 1] = runLength;
        do {
            MemorySegment run = elements.asSlice(block.position(first) * type.bytes(), runLength * type.bytes());
            if (saving) {
                data.copyRunTo().accept(first, run);
            } else {
                data.copyRunFrom().accept(first, run);
            }
        } while (part.advance(first, steps));
    }

    private void forEachBlock(IndexBox box, BlockAction action) throws IOException {
        long[] sides = blockSides(box);
        long[] start = box.start().clone();
        long offset = 0;
        for (boolean more = box.size() > 0; more; more = box.advance(start, sides)) {
            IndexBox block = new IndexBox(start.clone(), new long[start.length]);
            Arrays.setAll(block.end(), d -> start[d] + Math.min(sides[d], box.end()[d] - start[d]));
            action.accept(block, offset);
            offset += bytes(block) + PeFileLayout.CHECKSUM_BYTES;
        }
    }

    /**
     * Halves the longest side, the first of equals, until a block is small enough. The last side counts half, since
     * longer runs are quicker to copy. This is part of the format.
     */
    private long[] blockSides(IndexBox box) {
        long[] sides = new long[box.start().length];
        Arrays.setAll(sides, d -> Math.max(1, box.side(d)));
        int last = sides.length - 1;
        while (bytes(new IndexBox(new long[sides.length], sides)) > MAX_BLOCK_BYTES) {
            int longest = 0;
            for (int d = 1; d <= last; d++) {
                longest = (d == last ? sides[d] / 2 : sides[d]) > sides[longest] ? d : longest;
            }
            sides[longest] = Math.ceilDiv(sides[longest], 2);
        }
        return sides;
    }

    IndexBox ownBox() {
        long[] shape = data.shape().get();
        IndexBox box =
                new IndexBox(data.boxStart().get().clone(), data.boxEnd().get().clone());
        boolean inside = box.start().length == shape.length && box.end().length == shape.length;
        for (int d = 0; inside && d < shape.length; d++) {
            if (box.start()[d] == box.end()[d]) {
                // With more PEs than rows, a program may well put an empty box beyond the end.
                return new IndexBox(new long[shape.length], new long[shape.length]);
            }
        }
        for (int d = 0; inside && d < shape.length; d++) {
            inside = 0 <= box.start()[d] && box.start()[d] <= box.end()[d] && box.end()[d] <= shape[d];
        }
        if (!inside) {
            throw Fault.badInput("its box of '" + name + "', " + box + ", does not lie within the shape "
                    + Arrays.toString(shape) + ".");
        }
        return box;
    }

    private long bytes(IndexBox box) {
        return box.size() * type.bytes();
    }
}
