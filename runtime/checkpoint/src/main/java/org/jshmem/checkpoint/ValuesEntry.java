package org.jshmem.checkpoint;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jshmem.collectives.ElementType;
import org.jshmem.values.TypeDescription;
import org.jshmem.values.ValueReader;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/**
 * A list or a map. A PE's numbers are the length of its blocks together, checksums included, and how many they are.
 *
 * <pre>
 * | whole items | their CRC-32C | whole items | their CRC-32C | ... | each block's length, in 4 bytes | their CRC-32C |
 * </pre>
 *
 * Only the program knows whose an item is. So each PE reads an equal stretch of all files' blocks, and the items then go
 * to their owners: see {@link ItemExchange}.
 */
public final class ValuesEntry<T> extends CheckpointEntry {
    /** A block ends with the item that takes it to this length. */
    private static final int BLOCK_BYTES = 64 << 10;

    /** Where a block's items are. */
    record ItemBlock(int pe, long offset, int bytes) {}

    private final SavedEntry description;
    private final ValueCollection<T> collection;

    public ValuesEntry(String name, ValueCollection<T> collection) {
        List<String> types = collection.types().stream()
                .map(type -> type.description().text())
                .toList();
        this.description = new SavedEntry(name, collection.kind(), types, List.of());
        this.collection = collection;
    }

    @Override
    public SavedEntry describe() {
        return description;
    }

    @Override
    public boolean isFreed() {
        return false;
    }

    ValueCollection<T> collection() {
        return collection;
    }

    @Override
    String differenceFrom(SavedEntry saved) {
        for (int i = 0; saved.kind() == description.kind() && i < saved.types().size(); i++) {
            ValueType<?> type = collection.types().get(i);
            Optional<String> difference = type.description()
                    .difference(new TypeDescription(saved.types().get(i)), type.name(), "here", "in the checkpoint");
            if (difference.isPresent()) {
                return "was saved with another type: " + difference.get();
            }
        }
        return super.differenceFrom(saved);
    }

    @Override
    long[] write(ChunkedFileWriter out, int pe) throws IOException {
        IntStream.Builder lengths = IntStream.builder();
        ValueWriter block = new ValueWriter();
        for (Iterator<T> items = collection.items().iterator(); items.hasNext(); ) {
            collection.write(items.next(), block);
            if (block.size() >= BLOCK_BYTES || !items.hasNext()) {
                out.appendChecked(MemorySegment.ofArray(block.array()).asSlice(0, block.size()), ElementType.BYTE);
                lengths.add(block.size());
                block.truncate(0);
            }
        }
        int[] table = lengths.build().toArray();
        out.appendChecked(MemorySegment.ofArray(table), ElementType.INT);
        long bytes = IntStream.of(table).asLongStream().sum() + (long) table.length * PeFileLayout.CHECKSUM_BYTES;
        return new long[] {bytes, table.length};
    }

    @Override
    long sectionBytes(int pe, long[] numbers) {
        return numbers[0] + numbers[1] * Integer.BYTES + PeFileLayout.CHECKSUM_BYTES;
    }

    /** It decodes the items too, since a record's constructor may refuse what an older one accepted. */
    @Override
    void verify(SaveReader save) throws IOException {
        for (ItemBlock block : blocksToRead(save)) {
            for (ValueReader in = new ValueReader(read(save, block)); in.hasMore(); ) {
                T _ = collection.read(in);
            }
        }
    }

    byte[] read(SaveReader save, ItemBlock block) throws IOException {
        return save.section(this, block.pe()).readCheckedBytes(block.offset(), block.bytes());
    }

    /** The blocks that start in this PE's stretch. On the saving count that is its own file, whose items tend to stay. */
    List<ItemBlock> blocksToRead(SaveReader save) throws IOException {
        long[] starts = new long[save.savingPes() + 1];
        for (int pe = 0; pe < save.savingPes(); pe++) {
            starts[pe + 1] = starts[pe] + save.numbers(this, pe)[0];
        }
        boolean sameCount = save.savingPes() == save.jobPes();
        long share = Math.ceilDiv(starts[save.savingPes()], save.jobPes());
        long from = sameCount ? starts[save.rank()] : save.rank() * share;
        long to = sameCount ? starts[save.rank() + 1] : from + share;
        List<ItemBlock> blocks = new ArrayList<>();
        for (int pe = 0; pe < save.savingPes(); pe++) {
            // Some PE checks the table of even an empty section.
            if ((starts[pe] < to && from < starts[pe + 1]) || pe % save.jobPes() == save.rank()) {
                addBlocks(save, pe, from - starts[pe], to - starts[pe], blocks);
            }
        }
        return blocks;
    }

    private void addBlocks(SaveReader save, int pe, long from, long to, List<ItemBlock> blocks) throws IOException {
        long[] numbers = save.numbers(this, pe);
        byte[] table = save.section(this, pe).readCheckedBytes(numbers[0], numbers[1] * Integer.BYTES);
        long offset = 0;
        for (int bytes : MemorySegment.ofArray(table).toArray(PeFileLayout.INT)) {
            if (from <= offset && offset < to) {
                blocks.add(new ItemBlock(pe, offset, bytes));
            }
            offset += bytes + PeFileLayout.CHECKSUM_BYTES;
        }
    }
}
