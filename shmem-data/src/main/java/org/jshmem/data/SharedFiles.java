package org.jshmem.data;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.files.LineShare;
import org.jshmem.data.files.LineSpool;
import org.jshmem.data.files.SharedPaths;
import org.jshmem.data.files.TeamInputFile;
import org.jshmem.data.files.TeamOutputFile;
import org.jshmem.internal.CompoundCall;

/**
 * Text files that the PEs of a team read or write together. All PEs name the same regular file, which on several hosts
 * takes a shared file system. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * try (Stream<String> lines = SharedFiles.lines(shmem.world(), Path.of("server.log"))) {
 *     Iterable<String> errors = lines.filter(line -> line.contains("ERROR"))::iterator;
 *     SharedFiles.write(shmem.world(), Path.of("errors.log"), errors);
 * }
 * }
 */
public final class SharedFiles {
    private SharedFiles() {}

    /**
     * Shares out the lines of a UTF-8 file: each goes to exactly one PE, in PE order, and the PEs get about as many bytes
     * each. LF, CRLF or CR ends a line, as for {@link java.nio.file.Files#lines}, and a byte-order mark at the file's
     * start is dropped. Collective, but reading the stream is not.
     *
     * @param team the PEs that share the file
     * @param path the file. If its bytes change before they are used, the stream throws ShmemException instead
     * @return this PE's lines, which may be none. They are read as they are used. Close the stream, or read it to its end
     * @throws ShmemException on all PEs, if one cannot read the file or any of it is not UTF-8
     */
    public static Stream<String> lines(Team team, Path path) {
        try (CompoundCall call = SharedPaths.openCall(team, "SharedFiles.lines", path, "", 0)) {
            TeamInputFile file = TeamInputFile.open(call, team, path);
            LineShare share = new LineShare(file);
            file.step(() -> share.locate(team.myPe(), team.nPes()));
            return share.lines();
        }
    }

    /**
     * Writes all PEs' lines in PE order, in UTF-8, each ended by LF. Collective; on return the file is in place. It
     * replaces an earlier file whole or not at all, so it may be the file that the lines come from.
     *
     * @param team the PEs that write
     * @param path the file, in a folder that exists
     * @param lines this PE's lines, which are iterated once and not kept in memory
     * @throws ShmemException on all PEs, if one cannot write or its {@code lines} throws
     */
    public static void write(Team team, Path path, Iterable<? extends CharSequence> lines) {
        try (CompoundCall call = SharedPaths.openCall(team, "SharedFiles.write", path, "", 0);
                TeamOutputFile file = TeamOutputFile.create(call, team, path);
                LineSpool spool = new LineSpool(file)) {
            file.step(() -> spool.fill(lines, team.myPe() == 0));
            long start = team.exscan(ReduceOp.SUM, spool.size());
            file.commit(team.reduce(ReduceOp.SUM, spool.size()), part -> spool.copyTo(part, start));
        }
    }
}
