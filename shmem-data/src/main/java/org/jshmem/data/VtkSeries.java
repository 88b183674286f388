package org.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.VtkIndex.VtkSnapshot;
import org.jshmem.data.files.NpyFile;
import org.jshmem.data.files.SharedPaths;
import org.jshmem.data.files.TeamOutputFile;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.NeighbourExchange;

/**
 * Snapshots of some grids over time, for ParaView. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * VtkSeries series = VtkSeries.create(shmem.world(), Path.of("flow.pvd")).add("depth", h).spacing(0.5, 0.5);
 * series.write(time);
 * }
 *
 * <p>The {@code .pvd} file lists the snapshots, which lie beside it as {@code flow_000000.vti} and so on. Each is an image
 * with the grids as its point data, and has the same bytes on any PE count. A grid's last dimension is the image's x
 * axis, and the one before it the y axis. All PEs of the team describe the same series, and one thread at a time uses it.
 */
public final class VtkSeries {
    private final Team team;
    private final Path path;
    private final VtkIndex index;
    private final Map<String, Grid> grids = new LinkedHashMap<>();

    /** Empty until the program gives it. */
    private double[] spacing = {};

    private VtkSeries(Team team, Path path) {
        this.team = team;
        this.path = path;
        this.index = new VtkIndex(path);
    }

    /**
     * Names a series, which may exist already. It is not collective, and touches no file.
     *
     * @param team the PEs that share the grids
     * @param path a file whose name ends in {@code .pvd}, in a folder that all PEs see
     * @return the series, with no grids yet
     */
    public static VtkSeries create(Team team, Path path) {
        String name = String.valueOf(Objects.requireNonNull(path, "path").getFileName());
        if (!name.toLowerCase(Locale.ROOT).endsWith(VtkIndex.SUFFIX)) {
            throw new IllegalArgumentException("ParaView knows a series by the ending .pvd, which " + path + " lacks");
        }
        requirePrintable("the series' file name", name);
        return new VtkSeries(Objects.requireNonNull(team, "team"), path);
    }

    /**
     * Adds a grid to all later snapshots. It is not collective.
     *
     * @param name what ParaView calls it, which no other grid of the series has
     * @param grid of the series' team, and of the same shape as its other grids
     * @return this series
     */
    public VtkSeries add(String name, Grid grid) {
        requirePrintable("a grid's name", Objects.requireNonNull(name, "name"));
        if (!Objects.requireNonNull(grid, "grid").team().equals(team)) {
            throw new IllegalArgumentException("the grid '" + name + "' belongs to another team than the series");
        }
        if (!grids.isEmpty() && !Arrays.equals(grid.shape(), firstGrid().shape())) {
            throw new IllegalArgumentException("the grid '" + name + "' is a " + grid + ", but the series has a "
                    + firstGrid() + ". Give each shape a series of its own.");
        }
        requireSpacingFor(grid, spacing);
        if (grids.putIfAbsent(name, grid) != null) {
            throw new IllegalArgumentException("the series has a grid named '" + name + "' already");
        }
        return this;
    }

    /**
     * Sets the distance between neighbouring points, which is 1 by default. It is not collective.
     *
     * @param spacing a positive number for each of the grids' dimensions, in their order
     * @return this series
     */
    public VtkSeries spacing(double... spacing) {
        if (spacing.length < 2
                || spacing.length > 3
                || !Arrays.stream(spacing).allMatch(d -> d > 0 && Double.isFinite(d))) {
            throw new IllegalArgumentException(
                    "the spacing is a positive number for each of two or three dimensions, not "
                            + Arrays.toString(spacing));
        }
        grids.values().forEach(grid -> requireSpacingFor(grid, spacing));
        this.spacing = spacing.clone();
        return this;
    }

    /**
     * Adds one snapshot of all the grids, and deletes any that the series has from this time on. So a restarted job goes
     * on with its series. Whenever a job dies, the series lists only whole snapshots. Collective.
     *
     * @param time a finite number, the same on all PEs
     * @throws IllegalStateException if the series has no grid, or one that has been freed
     * @throws ShmemException on every PE, if any fails, or the file exists and is not this series
     */
    public void write(double time) {
        if (!Double.isFinite(time)) {
            throw new IllegalArgumentException("a snapshot's time is " + time + ", but it must be finite");
        }
        if (grids.isEmpty()) {
            throw new IllegalStateException("the series " + path + " has no grid to write: call add first");
        }
        grids.values().forEach(Grid::checkLive);
        String header = imageHeader();
        long identity = NeighbourExchange.identity(header.hashCode(), Double.doubleToLongBits(time));
        for (Grid grid : grids.values()) {
            identity = NeighbourExchange.identity(identity, grid.number);
        }
        String subject = grids.keySet() + " at time " + time;
        try (CompoundCall call = SharedPaths.openCall(team, "VtkSeries.write", path, subject, identity)) {
            List<VtkSnapshot> kept = keepSnapshotsBefore(call, time);
            long number = team.broadcastLong(
                    kept.stream().mapToLong(VtkSnapshot::number).max().orElse(-1) + 1, 0);
            writeImage(call, index.snapshotFile(number), header);
            kept.add(new VtkSnapshot(time, number));
            writeIndex(call, kept);
        }
    }

    /** Only PE 0 reads the index, so only its result counts. The index forgets a snapshot before its file goes. */
    private List<VtkSnapshot> keepSnapshotsBefore(CompoundCall call, double time) {
        List<VtkSnapshot> kept = new ArrayList<>();
        List<VtkSnapshot> replaced = new ArrayList<>();
        String task = "write " + path.toAbsolutePath();
        call.onEveryPe(task, () -> {
            if (team.myPe() == 0) {
                index.read().forEach(snapshot -> (snapshot.time() < time ? kept : replaced).add(snapshot));
            }
        });
        if (team.broadcastLong(replaced.size(), 0) > 0) {
            writeIndex(call, kept);
            call.onEveryPe(task, () -> {
                for (VtkSnapshot snapshot : replaced) {
                    Files.deleteIfExists(index.snapshotFile(snapshot.number()));
                }
            });
        }
        return kept;
    }

    private void writeIndex(CompoundCall call, List<VtkSnapshot> snapshots) {
        try (TeamOutputFile file = TeamOutputFile.create(call, team, path)) {
            file.commitFromFirstPe(index.encode(snapshots));
        }
    }

    /** After the header, each grid has its length in bytes and then its points, as raw little-endian numbers. */
    private void writeImage(CompoundCall call, Path image, String headerText) {
        byte[] header = headerText.getBytes(UTF_8);
        byte[] footer = "\n  </AppendedData>\n</VTKFile>\n".getBytes(UTF_8);
        long dataBytes = grids.values().stream()
                .mapToLong(grid -> Long.BYTES + bytesOf(grid))
                .sum();
        try (TeamOutputFile file = TeamOutputFile.create(call, team, image)) {
            file.commit(header.length + dataBytes + footer.length, part -> {
                long position = header.length;
                for (Grid grid : grids.values()) {
                    if (team.myPe() == 0) {
                        part.write(
                                ByteBuffer.allocate(Long.BYTES)
                                        .order(ByteOrder.LITTLE_ENDIAN)
                                        .putLong(0, bytesOf(grid)),
                                position);
                    }
                    NpyFile.writeBox(part, position + Long.BYTES, grid);
                    position += Long.BYTES + bytesOf(grid);
                }
                if (team.myPe() == 0) {
                    part.write(ByteBuffer.wrap(header), 0);
                    part.write(ByteBuffer.wrap(footer), position);
                }
            });
        }
    }

    private String imageHeader() {
        List<String> extent = new ArrayList<>();
        List<String> distances = new ArrayList<>();
        for (int dim = firstGrid().dimensions() - 1; extent.size() < GridTiling.AXES; dim--) {
            extent.add("0 " + (dim < 0 ? 0 : firstGrid().size(dim) - 1));
            distances.add(Double.toString(dim < 0 || spacing.length == 0 ? 1 : spacing[dim]));
        }
        StringBuilder arrays = new StringBuilder();
        long offset = 0;
        for (Map.Entry<String, Grid> named : grids.entrySet()) {
            arrays.append("\n        <DataArray type=\"Float" + Byte.SIZE * named.getValue().layout.elementBytes
                    + "\" Name=\"" + VtkIndex.escape(named.getKey()) + "\" format=\"appended\" offset=\"" + offset
                    + "\"/>");
            offset += Long.BYTES + bytesOf(named.getValue());
        }
        String shownFirst = VtkIndex.escape(grids.keySet().iterator().next());
        return """
                <?xml version="1.0"?>
                <VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
                  <ImageData WholeExtent="%1$s" Origin="0 0 0" Spacing="%2$s">
                    <Piece Extent="%1$s">
                      <PointData Scalars="%3$s">%4$s
                      </PointData>
                    </Piece>
                  </ImageData>
                  <AppendedData encoding="raw">
                    _""".formatted(String.join(" ", extent), String.join(" ", distances), shownFirst, arrays);
    }

    private Grid firstGrid() {
        return grids.values().iterator().next();
    }

    private static long bytesOf(Grid grid) {
        return Arrays.stream(grid.shape()).reduce(grid.layout.elementBytes, (a, b) -> a * b);
    }

    private static void requireSpacingFor(Grid grid, double[] spacing) {
        if (spacing.length != 0 && spacing.length != grid.dimensions()) {
            throw new IllegalArgumentException("the spacing " + Arrays.toString(spacing) + " does not fit a " + grid
                    + ": give one number for each dimension");
        }
    }

    /** XML has no way to write most control characters, or half of a surrogate pair. */
    private static void requirePrintable(String what, String text) {
        if (text.isBlank()
                || text.codePoints()
                        .anyMatch(c -> Character.isISOControl(c)
                                || Character.getType(c) == Character.SURROGATE
                                || c == 0xFFFE
                                || c == 0xFFFF)) {
            throw new IllegalArgumentException(what + " must be printable text, but is '" + text + "'");
        }
    }
}
