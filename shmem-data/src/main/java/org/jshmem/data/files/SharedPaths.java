package org.jshmem.data.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jshmem.mca.files.SharedFolders;

/** The paths by which the PEs of a team name one file. */
public final class SharedPaths {
    public static final String NOT_REGULAR = "it is a folder, pipe or device, and PEs can share only a regular file";

    private static final int MAX_LINKS = 40;

    private SharedPaths() {}

    /**
     * Begins a call on a file. The PEs compare the file's name, but not its folder, which hosts may mount in different
     * places.
     *
     * @param name such as {@code DoubleGrid.writeNpy}
     * @param subject the array or grid that the call is about, as a message names it, or empty
     * @param identity the same on all PEs if their subjects are
     */
    public static CompoundCall openCall(Team team, String name, Path path, String subject, long identity) {
        Objects.requireNonNull(team, "team");
        Objects.requireNonNull(path, "path");
        String description = name + "(" + path + ")" + (subject.isEmpty() ? "" : " of " + subject);
        int fileName = String.valueOf(path.getFileName()).hashCode();
        return new CompoundCall(team, name, description, identity, fileName).open();
    }

    /** Follows symbolic links to a file that need not exist, and sees what other hosts have just made there. */
    public static Path resolve(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        for (int links = 0; links <= MAX_LINKS; links++) {
            SharedFolders.refresh(folder(target));
            if (!Files.isSymbolicLink(target)) {
                return target;
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        throw new FileSystemException(null, null, "its symbolic links form a loop");
    }

    static Path folder(Path absolute) {
        return Objects.requireNonNullElse(absolute.getParent(), absolute);
    }
}
