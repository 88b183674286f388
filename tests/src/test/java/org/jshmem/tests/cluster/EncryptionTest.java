package org.jshmem.tests.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.cluster.TamperingRelayProgram.Damage;
import org.jshmem.tests.cluster.TamperingRelayProgram.Flow;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PE 0 and its hub run on n1, and PE 1 on n2. Everything between the two passes through a relay on head. */
@OnCluster
class EncryptionTest {
    private static final String DEFAULT = "";
    private static final String SECRET = "a phrase that only this test knows";

    /** A setting that all PEs must share, which they therefore tell each other through the hub. */
    private static final String TOLD_TO_HUB = "spml_tcp_max_contexts=61";

    private Cluster cluster;
    private Path capture;

    @BeforeEach
    void divertThroughHead(Cluster cluster, @TempDir Path folder) {
        this.cluster = cluster;
        capture = folder.resolve("capture");
        divert("n1", "ip daddr 10.77.0.2 tcp dport 7400 dnat to 10.77.0.254:7402");
        divert("n2", """
                ip daddr 10.77.0.1 tcp dport 7400 dnat to 10.77.0.254:7401
                ip daddr 10.77.0.1 tcp dport 7500 dnat to 10.77.0.254:7501""");
    }

    @AfterEach
    void restoreRoutes(Cluster cluster) {
        List.of("n1", "n2").forEach(host -> cluster.shell(host, "nft delete table ip divert"));
    }

    @Test
    void byDefaultACaptureHoldsNoneOfTheJobsData() throws IOException {
        run(Flow.PE_1_TO_PE_0, Damage.NONE, 0, DEFAULT, DEFAULT).forEach(Result::expectSuccess);
        String seen = Files.readString(capture, ISO_8859_1);
        assertThat(seen.length()).isGreaterThan(900_000);
        assertThat(List.of(MarkedDataProgram.MARK, TOLD_TO_HUB, SECRET)).noneMatch(seen::contains);
    }

    @Test
    void withoutEncryptionTheSameCaptureHoldsIt() throws IOException {
        run(Flow.PE_1_TO_PE_0, Damage.NONE, 0, "off", "off").forEach(Result::expectSuccess);
        String seen = Files.readString(capture, ISO_8859_1);
        assertThat(List.of(MarkedDataProgram.MARK, TOLD_TO_HUB)).allMatch(seen::contains);
    }

    @ParameterizedTest
    @CsvSource({"'', off, the default and PE 1 has 'off'", "off, on, 'off'' and PE 1 has ''on'''"})
    void pesThatDisagreeAreRefusedAndSayNothingInTheClear(String first, String second, String values)
            throws IOException {
        List<Result> results = run(Flow.PE_1_TO_PE_0, Damage.NONE, 0, first, second);
        results.forEach(Result::expectFailure);
        assertThat(results.getFirst().err()).contains("The PEs disagree on the setting spml_tcp_encrypt", values);
        assertThat(Files.readString(capture, ISO_8859_1)).doesNotContain(TOLD_TO_HUB);
    }

    /** Where a request or a reply is dropped or held back, nothing but a filler follows it. */
    @ParameterizedTest
    @CsvSource({
        "PE_1_TO_PE_0, FLIP_BIT, 6",
        "PE_1_TO_PE_0, REPEAT_BYTES, 7",
        "PE_1_TO_PE_0, SWAP_RECORDS, 6",
        "PE_1_TO_PE_0, REPEAT_RECORD, 8",
        "PE_0_TO_PE_1, FLIP_LENGTH, 6",
        "PE_0_TO_PE_1, SWAP_BYTES, 7",
        "PE_0_TO_PE_1, DROP_BYTES, 8",
        "PE_0_TO_PE_1, DROP_RECORD, 5"
    })
    void damageBetweenPesEndsTheJobAndNoWrongDataIsSeen(Flow flow, Damage damage, int record) throws IOException {
        List<Result> results = run(flow, damage, record, DEFAULT, DEFAULT);
        results.forEach(Result::expectFailure);
        assertThat(results.getFirst().err())
                .contains(
                        flow == Flow.PE_1_TO_PE_0
                                ? "jshmem: PE 1 (n2) sent data that was altered on its way to PE 0 (n1)"
                                : "jshmem: PE 0 (n1) sent data that was altered on its way to PE 1 (n2)");
        assertThat(results.getFirst().outLines()).containsExactly("PE 0 has 0 wrong words");
        assertThat(results.getLast().outLines()).containsExactly("PE 1 has 0 wrong words");
    }

    @ParameterizedTest
    @CsvSource({
        "PE_1_TO_HUB, DROP_RECORD, 1, PE 1 (n2) sent data that was altered on its way to the job's hub on n1",
        "PE_1_TO_HUB, FLIP_BIT, 0, A PE at 10.77.0.254 sent data that was altered on its way to the job's hub on n1",
        "HUB_TO_PE_1, DROP_BYTES, 1, The job's hub at 10.77.0.1 sent data that was altered on its way to PE 1 (n2)",
        "HUB_TO_PE_1, FLIP_BIT, 0, The job's hub at 10.77.0.1 sent data that was altered on its way to PE 1 (n2)"
    })
    void damageToAHubsConnectionEndsTheJob(Flow flow, Damage damage, int record, String message) throws IOException {
        List<Result> results = run(flow, damage, record, DEFAULT, DEFAULT);
        results.forEach(Result::expectFailure);
        assertThat(results.getFirst().err()).contains("jshmem: " + message);
    }

    private List<Result> run(Flow flow, Damage damage, int record, String firstsSetting, String secondsSetting)
            throws IOException {
        Command relayCommand = Command.java(
                TamperingRelayProgram.class.getName(), capture.toString(), flow.name(), damage.name(), "" + record);
        try (Running relay = cluster.on("head", relayCommand).start()) {
            relay.awaitLines("ready", 1);
            try (Running first = pe(0, firstsSetting).start();
                    Running second = pe(1, secondsSetting).start()) {
                List<Result> results = List.of(first.await(), second.await());
                relay.stdin().close();
                relay.await().expectSuccess();
                return results;
            }
        }
    }

    private Command pe(int rank, String encryption) {
        Command java = Command.java(
                        "-Dbootstrap_rendezvous_address=10.77.0.1:7500",
                        "-Dbootstrap_rendezvous_size=2",
                        "-Dbootstrap_join_timeout=40s",
                        "-Dbootstrap_rendezvous_rank=" + rank,
                        "-Dspml_tcp_if_include=10.77.0.0/24",
                        "-Dspml_tcp_port_range=7400",
                        "-D" + TOLD_TO_HUB)
                .args(encryption.equals(DEFAULT) ? List.of() : List.of("-Dspml_tcp_encrypt=" + encryption))
                .args(MarkedDataProgram.class.getName())
                .env("JSHMEM_JOB_SECRET", SECRET);
        return cluster.on("n" + (rank + 1), java);
    }

    private void divert(String host, String rules) {
        cluster.shell(host, """
                nft -f - <<'END'
                table ip divert {
                  chain out {
                    type nat hook output priority -100
                    %s
                  }
                }
                END
                """.formatted(rules));
    }
}
