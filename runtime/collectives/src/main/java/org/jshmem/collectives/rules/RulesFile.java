package org.jshmem.collectives.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * What a rules file says.
 *
 * @param sets for each collective the first that fits a team applies
 * @param skipped Open MPI's collectives that the file has rules for and we lack
 * @param warnings about the first few rules that can never apply
 */
record RulesFile(List<RuleSet> sets, List<String> skipped, List<String> warnings) {
    static final RulesFile NONE = new RulesFile(List.of(), List.of(), List.of());
    static final int MAX_BYTES = 1 << 20;

    /** Open MPI's collectives, by id. */
    static final List<String> NAMES =
            List.of(("allgather allgatherv allreduce alltoall alltoallv alltoallw barrier bcast"
                            + " exscan gather gatherv reduce reduce_scatter reduce_scatter_block scan scatter scatterv"
                            + " neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw")
                    .split(" "));

    static RulesFile read(String name) {
        try {
            return parse(TextFile.read(Path.of(name), "rules file", MAX_BYTES));
        } catch (InvalidPathException e) {
            throw Fault.badInput("Cannot read the rules file '" + TextFile.excerpt(name) + "': " + e.getReason() + ".");
        }
    }

    static RulesFile parse(TextFile file) {
        for (TextFile.TextLine line : file.lines()) {
            // JSON inside a Markdown fence should be refused as JSON, not for its numbers.
            if (!line.text().startsWith("#") && !line.text().startsWith("```")) {
                return "{[/".indexOf(line.text().charAt(0)) >= 0 ? JsonRules.parse(file) : ClassicRules.parse(file);
            }
        }
        throw file.fault(1, "the file has no rules. For none, write 0, or leave the file out.");
    }

    /** Ours with one of Open MPI's ids. */
    static Optional<CollectiveKind> collective(int id) {
        return Arrays.stream(CollectiveKind.values()).filter(c -> c.id() == id).findFirst();
    }

    List<AlgorithmRule> rules(CollectiveKind collective, HostLayout team) {
        for (RuleSet set : sets) {
            if (set.collective() == collective && set.fits(team)) {
                return set.rules();
            }
        }
        return List.of();
    }

    /** The same for files that mean the same, whatever their names, comments and layout. */
    long digest() {
        CRC32 digest = new CRC32();
        for (RuleSet set : sets) {
            digest.update(List.of(set.collective(), set.minPes(), set.maxPes(), set.distribution())
                    .toString()
                    .getBytes(UTF_8));
            for (AlgorithmRule rule : set.rules()) {
                digest.update(List.of(rule.minBytes(), rule.maxBytes(), rule.algorithm(), rule.tuning())
                        .toString()
                        .getBytes(UTF_8));
            }
        }
        return digest.getValue();
    }
}
