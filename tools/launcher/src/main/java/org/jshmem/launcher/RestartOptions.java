package org.jshmem.launcher;

import java.util.OptionalInt;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what follows a job's failure. */
final class RestartOptions {
    @Option(names = "--max-restarts", paramLabel = "N", description = "Start a failed job again, up to N times.")
    private @Nullable Integer maxRestarts;

    @Option(
            names = "--min-pes",
            paramLabel = "M",
            description = "With --max-restarts: go on without lost hosts, while the others hold at least M PEs.")
    private @Nullable Integer minPes;

    int maxRestarts() {
        return maxRestarts == null ? 0 : maxRestarts;
    }

    OptionalInt minPes() {
        return minPes == null ? OptionalInt.empty() : OptionalInt.of(minPes);
    }

    /** Refuses bad values, and {@code --min-pes} for a job whose ranks cannot close up. */
    void check(boolean hasRankfile, boolean severalPrograms) {
        if (maxRestarts() < 0) {
            throw Fault.badInput("Bad value '" + maxRestarts + "' for --max-restarts: expected 0 or more.");
        }
        if (minPes == null) {
            return;
        }
        if (minPes < 1) {
            throw Fault.badInput("Bad value '" + minPes + "' for --min-pes: expected 1 or more.");
        }
        if (hasRankfile) {
            throw Fault.badInput("--min-pes does not go with a rank file, which ties each rank to a host."
                    + " List the hosts with --host or --hostfile instead of --rankfile.");
        }
        if (severalPrograms) {
            throw Fault.badInput("--min-pes does not go with several programs, since a lost host could take all PEs"
                    + " of one. Leave it out, or let one program choose its work by rank.");
        }
        if (maxRestarts == null) {
            throw Fault.badInput("--min-pes says how small a restarted job may be. Add --max-restarts N.");
        }
    }
}
