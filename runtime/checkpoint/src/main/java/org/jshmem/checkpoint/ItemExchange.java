package org.jshmem.checkpoint;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jshmem.mca.errors.Fault;
import org.jshmem.values.ValueReader;

/**
 * Restores one list or map. The PEs read their blocks and send the items to their owners a round at a time, so a PE holds
 * little besides its own. They read the files in PE order, so the order of readers is the order of saving.
 */
final class ItemExchange<T> {
    private static final int ROUND_BYTES = 2 << 20;

    private final CheckpointSteps steps;
    private final SaveReader save;
    private final ValuesEntry<T> entry;
    private final ValueCollection<T> collection;
    private final List<List<T>> ownedByReader = new ArrayList<>();
    private Iterator<ValuesEntry.ItemBlock> blocks = Collections.emptyIterator();
    private Runnable replacement = () -> {};

    ItemExchange(CheckpointSteps steps, SaveReader save, ValuesEntry<T> entry) {
        this.steps = steps;
        this.save = save;
        this.entry = entry;
        this.collection = entry.collection();
        for (int pe = 0; pe < save.jobPes(); pe++) {
            ownedByReader.add(new ArrayList<>());
        }
    }

    /** Collective. The collection changes only once every PE has all its items. */
    void run() {
        steps.onAll(() -> blocks = entry.blocksToRead(save).iterator());
        byte[][] batches = new byte[save.jobPes()][];
        while (steps.onAnyPe(blocks.hasNext())) {
            steps.onAll(() -> readRound(batches));
            steps.alltoall(batches);
            steps.onAll(() -> decode(batches));
        }
        steps.onAll(() -> replacement = collection.replacement(entry.describe().title(), ownedByReader));
        steps.noteStateChanges();
        steps.onAll(this::replaceContents);
    }

    private void replaceContents() {
        try {
            replacement.run();
        } catch (UnsupportedOperationException _) {
            throw Fault.badInput(entry.describe().title() + " cannot be changed. Give an ArrayList or a HashMap.");
        } catch (NullPointerException _) {
            throw Fault.badInput(entry.describe().title()
                    + " cannot hold the nulls that were saved. Give an ArrayList or a HashMap.");
        }
    }

    private void readRound(byte[][] batches) throws IOException {
        ByteArrayOutputStream[] outgoing = new ByteArrayOutputStream[batches.length];
        Arrays.setAll(outgoing, _ -> new ByteArrayOutputStream(0));
        for (long bytes = 0; bytes < ROUND_BYTES && blocks.hasNext(); ) {
            byte[] block = entry.read(save, blocks.next());
            route(block, outgoing);
            bytes += block.length;
        }
        Arrays.setAll(batches, pe -> outgoing[pe].toByteArray());
    }

    private void route(byte[] block, ByteArrayOutputStream[] outgoing) {
        for (ValueReader in = new ValueReader(block); in.hasMore(); ) {
            int start = in.position();
            T item = collection.read(in);
            int owner = collection.owner(item);
            if (owner < 0 || owner >= outgoing.length) {
                throw Fault.badInput("the owner function of " + entry.describe().title() + " gave " + owner
                        + ", which is out of range: the PEs are 0 to " + (outgoing.length - 1) + ".");
            }
            if (owner == save.rank()) {
                ownedByReader.get(owner).add(item);
            } else {
                outgoing[owner].write(block, start, in.position() - start);
            }
        }
    }

    private void decode(byte[][] batches) {
        for (int reader = 0; reader < batches.length; reader++) {
            for (ValueReader in = new ValueReader(batches[reader]); in.hasMore(); ) {
                T item = collection.read(in);
                int owner = collection.owner(item);
                if (owner != save.rank()) {
                    throw Fault.badInput(
                            "the owner function of " + entry.describe().title() + " gives " + owner
                                    + " here for an item for which it gave " + save.rank() + " on PE " + reader
                                    + ". Make it depend only on the item and on state that is the same on all PEs.");
                }
                ownedByReader.get(reader).add(item);
            }
        }
    }
}
