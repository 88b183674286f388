package org.jshmem.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.threads.ThreadJobState;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.Spml;
import org.jshmem.topology.PeSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job says at start-up about its rules. */
class StartTest {
    private static final String DYNAMIC = "coll_tuned_use_dynamic_rules=1";
    private static final String FILE = "coll_tuned_dynamic_rules_filename=";

    @TempDir
    Path folder;

    @Test
    void verboseNamesEachChoiceAndItsReasonOnce() throws IOException {
        Path file = write("2\n7 1 2 2\n0 6 0 0\n1024 3 0 256\n2 1 2 1 0 4 0 0\n");
        String said = stderr(List.of(DYNAMIC, FILE + file, "coll_tuned_allreduce_algorithm=6", "coll_base_verbose=1"));
        assertThat(said)
                .containsOnlyOnce("a team of 3 PEs on 2 hosts")
                .containsPattern("a team of 1 PE on 1 host.* gets basic")
                .containsOnlyOnce("uses binomial, by " + file + ":3")
                .containsOnlyOnce("uses pipeline in segments of 256 bytes, by " + file + ":4")
                .containsOnlyOnce("uses rabenseifner, by coll_tuned_allreduce_algorithm")
                .containsPattern("barrier on 3 PEs on 2 hosts.* uses \\w+, by the fixed rule")
                .doesNotContain(file + ":5");
    }

    @Test
    void anAlgorithmThatWeLackGetsTheNearestAndOneWarning() throws IOException {
        Path file = write("2\n7 2\n2 2\n0 4 0 0\n64 4 0 0\n9 1 0 4 0 0\n4 1 2 1 0 1 0 0");
        assertThat(stderr(List.of(DYNAMIC, FILE + file, "coll_tuned_barrier_algorithm=two_proc"))
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("no two_proc for barrier, and uses recursive_doubling"),
                        line -> assertThat(line).contains("no split_binary_tree for bcast, and uses binary_tree"),
                        line -> assertThat(line).contains("alltoallv"));
    }

    @Test
    void forcingWithoutDynamicRulesIsPointedOut() {
        assertThat(stderr(List.of("coll_tuned_bcast_algorithm=chain", "coll_base_verbose=1")))
                .containsOnlyOnce("coll_tuned_bcast_algorithm has no effect without coll_tuned_use_dynamic_rules")
                .doesNotContain("uses chain");
    }

    @ParameterizedTest
    @ValueSource(strings = {"coll=basic", "coll_basic_priority=50"})
    void forcingUnderTheBasicComponentIsPointedOut(String setting) {
        assertThat(stderr(List.of(DYNAMIC, "coll_tuned_bcast_algorithm=chain", setting)))
                .containsOnlyOnce("coll_tuned_bcast_algorithm has no effect while every team gets the basic component");
    }

    @Test
    void acrossHostsSharedGivesWayToHierarchicalOrElseToTheFixedRules() {
        String said = stderr(List.of(
                DYNAMIC,
                "coll_tuned_bcast_algorithm=shared",
                "coll_tuned_gather_algorithm=shared",
                "coll_tuned_alltoall_algorithm=hierarchical",
                "coll_base_verbose=1"));
        assertThat(said)
                .containsOnlyOnce("uses hierarchical, by coll_tuned_bcast_algorithm")
                .containsPattern("\\bgather of .* on 2 hosts.* uses \\w+, by the fixed rule")
                .containsPattern("alltoall of .* on 2 hosts.* uses \\w+, by the fixed rule")
                .containsOnlyOnce("no hierarchical for alltoall, and uses shared within one host and the fixed rules");
    }

    @Test
    void priorityAndTheListSelectTheComponent() {
        assertThat(stderr(List.of("coll_basic_priority=50", "coll_base_verbose=1")))
                .doesNotContain("gets tuned");
        assertThat(stderr(List.of("coll=^basic", "coll_base_verbose=1"))).doesNotContain("gets basic");
        assertThatThrownBy(() -> stderr(List.of("coll=^basic,tuned"))).hasMessageContaining("No component is left");
        assertThatThrownBy(() -> stderr(List.of("coll=tunde"))).hasMessageContaining("Did you mean tuned?");
    }

    @Test
    void aFaultyFileStopsTheJob() throws IOException {
        Path file = write("1\n7 1\n2 1\n0 77 0 0\n");
        assertThatThrownBy(() -> stderr(List.of(DYNAMIC, FILE + file)))
                .hasMessageStartingWith(file + ":4: there is no algorithm 77 for bcast");
    }

    @Test
    void pesMayHaveCopiesOfAFileButNotDifferentRules() throws IOException {
        List<Path> files = List.of(write("1 7 1 2 1 0 6 0 0"), write("# a copy\n1 7 1\n2 1\n0 6 0 0\n"));
        assertThat(startWith(files)).containsOnly("started");
        assertThat(startWith(List.of(files.getFirst(), write("1 7 1 2 1 0 5 0 0"))))
                .allSatisfy(said -> assertThat(said).contains("disagree on the rules", "PE 0", "PE 1"));
        assertThat(startWith(List.of(files.getFirst(), folder.resolve("absent"))))
                .allSatisfy(said -> assertThat(said).contains("PE 1", "absent: there is no such file"));
    }

    @Test
    void pesThatForceDifferentAlgorithmsAreStopped() {
        String setting = "coll_tuned_bcast_algorithm";
        assertThat(startWith(setting, List.of("binomial", "chain")))
                .allSatisfy(said -> assertThat(said).contains("disagree on the setting " + setting, "PE 0", "PE 1"));
    }

    private static List<String> startWith(List<Path> files) {
        return startWith("coll_tuned_dynamic_rules_filename", files);
    }

    /** What each PE says when it starts with its own value of a setting. */
    private static List<String> startWith(String setting, List<?> values) {
        List<CompletableFuture<String>> outcomes = new ArrayList<>();
        for (Job job : ThreadJobState.create(values.size())) {
            Settings settings = Settings.of(Map.of(
                    "coll_tuned_use_dynamic_rules",
                    "1",
                    setting,
                    values.get(job.rank()).toString()));
            outcomes.add(CompletableFuture.supplyAsync(
                    () -> start(job, settings), Thread.ofPlatform().daemon()::start));
        }
        return outcomes.stream().map(CompletableFuture::join).toList();
    }

    private static String start(Job job, Settings settings) {
        try {
            Spml spml = Spml.start(job, settings, PeSite.settle(settings));
            try {
                PredefinedGroups.start(spml);
                return "started";
            } finally {
                spml.finish();
            }
        } catch (Fault fault) {
            return fault.getMessage();
        }
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rules", ".txt"), text);
    }

    private static String stderr(List<String> settings) {
        PrintStream original = System.err;
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        System.setErr(new PrintStream(said, true, UTF_8));
        try {
            TestPe.run(3, "mixed", settings, pe -> {
                CollectiveExercise exercise = new CollectiveExercise(pe, pe.world(), 500);
                exercise.everything(2);
                exercise.everything(500);
            });
        } finally {
            System.setErr(original);
        }
        return said.toString(UTF_8);
    }
}
