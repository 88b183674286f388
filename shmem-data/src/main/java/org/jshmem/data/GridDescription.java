package org.jshmem.data;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;

/** What a grid's builder has been told, and the collective steps by which either all PEs get a new grid or all throw. */
final class GridDescription {
    final Team team;
    private final int[] shape;
    private boolean[] periodic;
    private int halo = 1;

    GridDescription(Team team, int[] shape) {
        if (shape.length < 2 || shape.length > 3 || Arrays.stream(shape).anyMatch(size -> size < 1)) {
            throw new IllegalArgumentException(
                    "a grid's shape is two or three sizes of at least 1, not " + Arrays.toString(shape));
        }
        this.team = Objects.requireNonNull(team, "team");
        this.shape = shape.clone();
        this.periodic = new boolean[shape.length];
    }

    void halo(int width) {
        if (width < 0) {
            throw new IllegalArgumentException("the halo's width is " + width + ", but it must not be negative");
        }
        halo = width;
    }

    void periodic(boolean[] flags) {
        if (flags.length != shape.length) {
            throw new IllegalArgumentException("periodic needs a flag for each of the grid's " + shape.length
                    + " dimensions, but got " + flags.length);
        }
        periodic = flags.clone();
    }

    /** Collective. */
    <V extends TileValues> V build(String className, int elementBytes, Function<TileLayout, V> allocator) {
        String description = "build() of a " + className + " with the shape " + Arrays.toString(shape) + ", halo "
                + halo + " and periodic " + Arrays.toString(periodic);
        LongStream sizes = IntStream.range(0, shape.length).mapToLong(dim -> periodic[dim] ? -shape[dim] : shape[dim]);
        long[] arguments = LongStream.concat(LongStream.of(halo), sizes).toArray();
        try (CompoundCall call = new CompoundCall(team, className + ".build", description, arguments).open()) {
            call.awaitAllPes();
            GridTiling tiling = new GridTiling(shape, team.nPes());
            TileLayout layout = new TileLayout(tiling, team.myPe(), halo, periodic, elementBytes);
            return allocate(call, layout, () -> allocator.apply(layout));
        }
    }

    /** One step of a call that makes a grid. */
    static <V extends TileValues> V allocate(CompoundCall call, TileLayout layout, Supplier<V> allocator) {
        V values = null;
        String refusal = null;
        try {
            values = allocator.get();
        } catch (OutOfMemoryError _) {
            refusal =
                    "cannot make a " + layout.tiling + ": PE " + layout.pe + "'s Java heap has no room for its tile of "
                            + Math.ceilDiv((long) layout.arrayLength() * layout.elementBytes, 1 << 20)
                            + " MiB. Use more hosts, or give each PE a larger heap, as in jshmem run -J-Xmx8g.";
        }
        String failure = call.firstFailure(refusal);
        if (failure != null) {
            throw new ShmemException(failure, null);
        }
        return Objects.requireNonNull(values);
    }
}
