package org.jshmem.collectives.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFileTest {
    private static final String CLASSIC = """
            2 # collectives
            7 bcast
            2
            8 2
            0 6 0 0
            0x10000 3 0 020000
            64 1
            0 2 5 0
            0 1 # allgather: sizes count all blocks
            2 2
            0 0 0 0
            4096 4 0 0
            """;
    private static final String JSON = """
            {"rule_file_version": 3, "module": "tuned", "collectives": {
              "bcast": [
                {"comm_size_min": 8, "comm_size_max": 64, "rules": [
                  {"msg_size_min": 65536, "msg_size_max": "inf", "alg": "pipeline", "seg_size": 8192},
                  {"msg_size_max": 100, "alg": 2, "faninout": 5, "reqs": 3}]},
                {"rules": [{"alg": "knomial"}]}],
              "alltoallv": [{"rules": [{"alg": "pairwise"}]}]}}
            """;

    @TempDir
    Path folder;

    @Test
    void aClassicFileGivesTheLastTeamSizeAndRuleThatFit() throws IOException {
        assertThat(choose(CLASSIC, CollectiveKind.BCAST, 8, 65535)).isEqualTo("binomial 0 0 0 :5");
        assertThat(choose(CLASSIC, CollectiveKind.BCAST, 63, 65536)).isEqualTo("pipeline 0 8192 0 :6");
        assertThat(choose(CLASSIC, CollectiveKind.BCAST, 64, 65536)).isEqualTo("chain 5 0 0 :8");
        assertThat(choose(CLASSIC, CollectiveKind.BCAST, 2, 8))
                .as("the first, if none fits")
                .endsWith(":5");
        assertThat(choose(CLASSIC, CollectiveKind.ALLGATHER, 4, 1024)).isEqualTo("ring 0 0 0 :12");
        assertThat(choose(CLASSIC, CollectiveKind.ALLGATHER, 4, 1023)).contains("the fixed rule");
        assertThat(choose(CLASSIC, CollectiveKind.REDUCE, 8, 8)).contains("the fixed rule");
    }

    @Test
    void version2MayLimitRequests() throws IOException {
        String text = "rule-file-version-2\n1\n3 1\n2 2\n0 1 0 0 7\n800 2 0 0\n";
        assertThat(choose(text, CollectiveKind.ALLTOALL, 2, 8)).isEqualTo("linear 0 0 7 :5");
        assertThat(choose(text, CollectiveKind.ALLTOALL, 2, 400)).isEqualTo("pairwise 0 0 0 :6");
    }

    @Test
    void aJsonFileGivesTheFirstTeamSizeAndRuleThatFit() throws IOException {
        assertThat(choose(JSON, CollectiveKind.BCAST, 8, 65536)).isEqualTo("pipeline 0 8192 0 :4");
        assertThat(choose(JSON, CollectiveKind.BCAST, 64, 100)).isEqualTo("chain 5 0 3 :5");
        assertThat(choose(JSON, CollectiveKind.BCAST, 64, 101)).contains("the fixed rule");
        assertThat(choose(JSON, CollectiveKind.BCAST, 65, 101)).isEqualTo("knomial 0 0 0 :6");
        assertThat(parse(JSON).skipped()).containsExactly("alltoallv");
    }

    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, JSON})
    void howAFileWasSavedDoesNotMatter(String text) {
        String untidy = "\uFEFF\r\n# mine\r\n"
                + text.toUpperCase(Locale.ROOT)
                        .strip()
                        .replace("\n", " \r\n\r\n")
                        .replace(' ', '\t');
        assertThat(parse(untidy).digest()).isEqualTo(parse(text).digest()).isNotZero();
    }

    @Test
    void aSetMayAskHowTheTeamIsSpreadOverHosts() {
        RulesFile file = parse("""
                {"$schema": "tuned_schema.json", "rule_file_version": 3.5, "module": "tuned", "collectives": {"bcast": [
                  {"comm_rank_distribution": "single-node", "rules": [{"alg": "chain"}]},
                  {"comm_rank_distribution": "one-per-node", "rules": [{"alg": "pipeline"}]},
                  {"comm_rank_distribution": "any", "rules": [{"alg": "knomial"}]}]}}""");

        assertThat(Stream.of(new int[] {7, 7, 7}, new int[] {1, 2, 3}, new int[] {1, 1, 2})
                        .map(hosts -> file.rules(CollectiveKind.BCAST, new HostLayout(hosts, false))
                                .getFirst()
                                .algorithm()))
                .containsExactly("chain", "pipeline", "knomial");
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void readsTheSpellingsOfOpenMpisConverter() throws IOException {
        String text = """
                {"collectives": {"reducescatterblock": [], "reducescatter": [
                  {"comm_size_min": 0, "rules": [{"msg_size_min": 0, "msg_size_max": "Inf", "alg": 3, "segsize": 512}]}]}}""";

        assertThat(choose(text, CollectiveKind.REDUCE_SCATTER, 4, 8)).isEqualTo("ring 0 512 0 :2");
        assertThat(parse(text).skipped()).containsExactly("reduce_scatter_block");
    }

    @Test
    void readsEveryIntegerThatTheSchemaAllows() throws IOException {
        String text = """
                {"collectives": {"bcast": [{"comm_size_min": -1, "comm_size_max": 99999999999999999999, "rules": [
                  {"msg_size_min": "INF", "alg": 1},
                  {"msg_size_max": 1e3, "alg": 2.0, "faninout": 1000000, "seg_size": -1, "reqs": -1, "bine_imp": "x"},
                  {"msg_size_max": -1, "alg": 3, "seg_size": 8192.0}]}]}}""";

        assertThat(choose(text, CollectiveKind.BCAST, 4, 1000)).isEqualTo("chain 65536 0 0 :3");
        assertThat(choose(text, CollectiveKind.BCAST, 4, 1001)).isEqualTo("pipeline 0 8192 0 :4");
    }

    @Test
    void aRuleThatCanNeverApplyGivesAWarningAndLeavesTheChoiceToTheNext() throws IOException {
        String text = """
                {"collectives": {"bcast": [{"comm_size_min": 1, "comm_size_max": 0, "rules": [{"alg": 1}]}, {"rules": [
                  {"alg": "binomal"},
                  {"alg": 42},
                  {"alg": 1, "msg_size_min": 9, "msg_size_max": 8},
                  {"alg": "knomial"}]}]}}""";

        assertThat(choose(text, CollectiveKind.BCAST, 4, 8)).isEqualTo("knomial 0 0 0 :5");
        assertThat(parse(text).warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).startsWith("rules:1: comm_size_min 1 is above"),
                        warning -> assertThat(warning).startsWith("rules:2: ").endsWith("Did you mean binomial?"),
                        warning -> assertThat(warning).contains("rules:3: ", "no algorithm '42'"),
                        warning -> assertThat(warning).startsWith("rules:4: msg_size_min 9"));
    }

    static Stream<Arguments> faults() {
        String rule = "{\"collectives\": {\"bcast\": [{\"rules\": [\n%s]}]}}";
        return Stream.of(
                arguments("# nothing\n", "1: the file has no rules"),
                arguments("just words", "1: the file ends where the number of collectives"),
                arguments("1\n7 1\n8 2\n0 6 0 0\n", "4: the file ends where a rule's message size"),
                arguments("1\n7 1\n8 1\n0 6 0 0\n9 6 0 0", "5: '9' follows the last rule"),
                arguments("1\n22 0", "2: expected a collective's id, a whole number from 0 to 21, but found '22'"),
                arguments("2\n7 0\n7 0", "3: bcast (7) has rules already"),
                arguments("1 7 2\n8 0\n4 0", "3: team size 4 follows 8"),
                arguments("1 7 1 8 1\n64 6 0 0", "2: a team size's first rule starts at 64"),
                arguments("1 7 1 8 3\n0 6 0 0\n99 6 0 0\n50 6 0 0", "4: message size 50 follows 99"),
                arguments("1 7 1 8 1\n0 10 0 0", "2: there is no algorithm 10 for bcast: expected one of 0 ignore, 1"),
                arguments("1 7 1 8 1\n0 6 -1 0", "2: expected a fan-out"),
                arguments("1 7 1 8 1\n0 6 0 8k", "2: expected a segment size"),
                arguments("1 7 1 8 1\n0 6 0 99999999999999999999", "2: expected a segment size"),
                arguments("1 7 2000000000", "1: the file ends"),
                arguments("rule-file-version-9\n0", "1: expected rule-file-version-1 or"),
                arguments("```json\n{}\n```", "1: this is not valid JSON: Unexpected character ('`'"),
                arguments("[1]", "1: expected an object"),
                arguments("{}", "1: \"collectives\" is missing"),
                arguments("{\n\"rule_file_version\": [3]}", "2: expected \"rule_file_version\" to be a string or"),
                arguments("{\"collectives\": {\n\"bcats\": []}}", "2: unknown key \"bcats\". Did you mean bcast?"),
                arguments("{\"collectives\": {\n\"bcast\": [", "2: this is not valid JSON"),
                arguments("{\"collectives\": {\"exscan\": " + "[".repeat(100_000), "1: this is not valid JSON"),
                arguments("{\"collectives\": {}}\n{}", "2: text follows"),
                arguments(rule.formatted("{\"seg_size\": 1}"), "2: \"alg\" is missing"),
                arguments(rule.formatted("{\"alg\": 1, \"alg\": 2}"), "2: \"alg\" is given twice"),
                arguments(rule.formatted("{\"alg\": 1, \"seg_size\": 1.5}"), "2: expected \"seg_size\" to be a whole"),
                arguments(
                        "{\"collectives\": {\"bcast\": [{\"comm_rank_distribution\": \"x\"",
                        "1: expected \"comm_rank_distribution\" to be any,"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void aFaultyFileIsRefusedWithItsLineAndTheCause(String text, String message) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(Fault.class).hasMessageStartingWith("rules:" + message);
    }

    @Property(tries = 2000, seed = "4")
    void aDamagedFileIsReadOrRefusedWithALine(@ForAll boolean json, @ForAll Random random) {
        StringBuilder text = new StringBuilder(json ? JSON : CLASSIC);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), String.valueOf("{}[]\":,-09x# \n".charAt(random.nextInt(14))));
        }
        try {
            assertThat(parse(text.toString()).sets()).flatMap(RuleSet::rules).allMatch(rule -> rule.line() > 0);
        } catch (Fault fault) {
            assertThat(fault).hasMessageFindingMatch("^rules:[1-9]\\d*: ");
        }
    }

    @Test
    void everyNameOfOpenMpisLeadsToAnAlgorithmOfOurs() {
        Map<CollectiveKind, Integer> counts = Map.of(
                CollectiveKind.ALLGATHER,
                8,
                CollectiveKind.ALLREDUCE,
                7,
                CollectiveKind.ALLTOALL,
                5,
                CollectiveKind.BARRIER,
                6,
                CollectiveKind.BCAST,
                9,
                CollectiveKind.GATHER,
                3,
                CollectiveKind.REDUCE,
                8,
                CollectiveKind.REDUCE_SCATTER,
                4,
                CollectiveKind.SCAN,
                2,
                CollectiveKind.SCATTER,
                3);
        counts.forEach((collective, count) -> {
            for (int number = 1; number <= count; number++) {
                assertThat(collective.nearest(collective.parse(Integer.toString(number))))
                        .isIn(collective.implementedAlgorithms());
            }
            assertThatThrownBy(() -> collective.parse(Integer.toString(count + 1)))
                    .hasMessageContaining("expected one");
        });
        assertThat(CollectiveKind.REDUCE.parse("In-Order_Binary")).isEqualTo(CollectiveKind.REDUCE.parse("6"));
    }

    private static RulesFile parse(String text) {
        return RulesFile.parse(new TextFile("rules", text));
    }

    /** The algorithm, fan-out, segment size, requests and origin, for PEs on hosts of their own. */
    private String choose(String text, CollectiveKind collective, int pes, long bytes) throws IOException {
        String file = Files.writeString(folder.resolve("rules"), text).toString();
        Settings settings =
                Settings.of(Map.of("coll_tuned_use_dynamic_rules", "1", "coll_tuned_dynamic_rules_filename", file));
        HostLayout hostLayout = new HostLayout(IntStream.range(0, pes).toArray(), false);
        AlgorithmChoice choice =
                CollectiveComponents.read(settings, 1).decide(hostLayout, false).choose(collective, bytes, 8);
        AlgorithmTuning tuning = choice.tuning();
        return "%s %d %d %d %s"
                .formatted(
                        choice.name, tuning.fanout(), tuning.segmentBytes(), tuning.maxRequests(), choice.rule.origin())
                .replace(file, "");
    }
}
