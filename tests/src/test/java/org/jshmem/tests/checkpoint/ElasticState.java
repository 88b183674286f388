package org.jshmem.tests.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.data.DistributedLongArray;
import org.jshmem.data.DoubleGrid;

/**
 * One entry of each kind that restores on any PE count. What they hold follows from a step, whatever that count is.
 * The fixture of format 2 holds them too, so add to them only in another class.
 */
public final class ElasticState {
    record Item(long id, String label, double weight) {}

    private final Shmem shmem;
    private final Checkpoint checkpoint;
    private final DistributedLongArray array;
    private final DoubleGrid grid;
    private final List<Item> items = new ArrayList<>();
    private final Map<String, Long> counts = new HashMap<>();
    private final long[] seed = new long[2];
    private final double[] residual = new double[1];
    private final int size;

    /** The grid has about that size in each dimension, and the other entries grow with it. */
    public ElasticState(Shmem shmem, Path folder, int size) {
        this.shmem = shmem;
        this.size = size;
        this.array = DistributedLongArray.create(shmem, (long) size * size);
        this.grid = DoubleGrid.builder(shmem, size, size + 1)
                .halo(1 + shmem.nPes() % 2)
                .build();
        this.checkpoint = shmem.checkpoint(folder)
                .addList("items", Item.class, items, item -> owner(item.id()))
                .add("array", array)
                .add("grid", grid)
                .addMap("counts", String.class, Long.class, counts, shmem.world()::ownerOf)
                .addReplicated("seed", seed)
                .addReplicated("residual", residual);
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    public ElasticState fill(long step) {
        seed[0] = step;
        residual[0] = step / 3.0;
        array.fill(i -> i * step);
        grid.fill((i, j) -> point(i, j, step));
        // In blocks, so that the order of saving is that of the ids.
        items.clear();
        items(step)
                .filter(item -> item.id() * shmem.nPes() / (10L * size) == shmem.myPe())
                .forEach(items::add);
        counts.clear();
        counts.putAll(counts(step));
        return this;
    }

    public void save(long step) {
        fill(step).checkpoint.save(step);
    }

    /** Returns the restored step, or 0. */
    public long restoreAndCheck() {
        OptionalLong restored = checkpoint.restore();
        restored.ifPresent(step -> {
            expectNumbers(step);
            require(
                    items.equals(items(step)
                            .filter(item -> owner(item.id()) == shmem.myPe())
                            .toList()),
                    "list",
                    step);
        });
        return restored.orElse(0);
    }

    void expectRefusal(String... words) {
        fill(77);
        List<Item> before = List.copyOf(items);
        assertThatThrownBy(checkpoint::restore)
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContainingAll(words);
        expectNumbers(77);
        assertThat(items).isEqualTo(before);
    }

    /** AssertJ would add much of a second to each round of the kill campaign. */
    private static void require(boolean condition, String what, long step) {
        if (!condition) {
            throw new AssertionError("the " + what + " is not that of step " + step);
        }
    }

    private void expectNumbers(long step) {
        require(seed[0] == step && residual[0] == step / 3.0, "replicated state", step);
        require(counts.equals(counts(step)), "map", step);
        long[] expected =
                LongStream.range(array.start(), array.end()).map(i -> i * step).toArray();
        require(Arrays.equals(array.local().localSegment().toArray(JAVA_LONG), expected), "array", step);
        for (int i = grid.start(0); i < grid.end(0); i++) {
            for (int j = grid.start(1); j < grid.end(1); j++) {
                require(grid.getLocal(i, j) == point(i, j, step), "grid", step);
            }
        }
    }

    /** It reads restored state. */
    private int owner(long id) {
        return shmem.world().ownerOf(id + seed[0]);
    }

    private Stream<Item> items(long step) {
        return LongStream.range(0, 10L * size).mapToObj(id -> new Item(id, "größe € " + id * step, id / 7.0));
    }

    private Map<String, Long> counts(long step) {
        return LongStream.range(0, size)
                .boxed()
                .filter(key -> shmem.world().ownerOf("key " + key) == shmem.myPe())
                .collect(Collectors.toMap(key -> "key " + key, key -> key + step));
    }

    private static double point(int i, int j, long step) {
        return step + i / 3.0 - j / 7.0;
    }
}
