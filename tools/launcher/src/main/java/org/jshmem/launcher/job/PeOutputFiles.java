package org.jshmem.launcher.job;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jshmem.launcher.node.Node.Channel;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;

/** The copy of each PE's output that {@code --output-filename} asks for. A job's attempts follow each other in it. */
final class PeOutputFiles implements PeOutput {
    private final Path folder;
    private final int width;
    private final Consumer<IOException> onFailure;
    private final Map<Path, OutputStream> open = new HashMap<>();

    /** Creates or empties the files of all PEs. Calls {@code onFailure} when a file first refuses bytes. */
    PeOutputFiles(Path folder, int pes, Consumer<IOException> onFailure) {
        this.folder = folder;
        this.onFailure = onFailure;
        // Open MPI counts the digits of the size, not those of the last rank.
        width = Integer.toString(pes).length();
        try {
            for (int rank = 0; rank < pes; rank++) {
                Files.createDirectories(folderOf(rank));
                for (Channel channel : Channel.values()) {
                    Files.write(folderOf(rank).resolve(channel.streamName()), new byte[0]);
                }
            }
        } catch (IOException e) {
            throw Fault.badInput("Cannot create the files of --output-filename in " + folder + " (" + e
                    + "). Name a folder that you can write to.");
        }
    }

    @Override
    public synchronized void accept(int rank, Channel channel, byte[] bytes) {
        Path file = folderOf(rank).resolve(channel.streamName());
        try {
            OutputStream stream = open.get(file);
            if (bytes.length > 0) {
                if (stream == null) {
                    stream = Files.newOutputStream(file, CREATE, APPEND);
                    open.put(file, stream);
                }
                stream.write(bytes);
            } else if (stream != null) {
                open.remove(file);
                stream.close();
            }
        } catch (IOException e) {
            OutputStream failed = open.put(file, OutputStream.nullOutputStream());
            if (failed != null) {
                Quietly.close(failed);
            }
            onFailure.accept(new IOException(file + ": " + e.getMessage(), e));
        }
    }

    private Path folderOf(int rank) {
        String digits = Integer.toString(rank);
        // Open MPI's number for the first job of a launcher.
        return folder.resolve("1", "rank." + "0".repeat(Math.max(0, width - digits.length())) + digits);
    }
}
