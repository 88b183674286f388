package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.report.MadeUpRun.flow;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.OpenMpiFormat;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.ProfileReader;
import org.jshmem.monitoring.profile.ProfileWriter;
import org.jshmem.monitoring.profile.RunConditions;
import org.junit.jupiter.api.Test;

class ProfileFileTest {
    private static final Profile PROFILE = profile("node", "solve");
    private static final String TEXT = ProfileWriter.format(PROFILE, 9);

    private static Profile profile(String host, String phase) {
        return new MadeUpRun(5, pe -> pe % 2 == 0 ? host : "other")
                .phase(
                        phase,
                        _ -> List.of(flow(1, OperationKind.GET, 3, 24), flow(4, OperationKind.PUT, 1, 1L << 40)),
                        _ -> 7)
                .phase(
                        "work",
                        _ -> new MadeUpPhase()
                                .flow(1, OperationKind.HALO, 2, 80)
                                .flow(3, OperationKind.HANDLED_MESSAGE, 7, 12)
                                .calls("Solver.solve", 1, 30, 20, 10)
                                .loop(phase, 100, 5, host)
                                .handler(7, 3))
                .under(_ -> new RunConditions(true, true, host))
                .endedEarly(_ -> new EarlyEnd("time is up", false, phase, "world", 9, true, List.of(phase, "drain")))
                .profile(2, -1);
    }

    private static Profile read(String text) {
        return ProfileReader.read(new TextFile("run.2.jprof", text)).profile();
    }

    @Property(tries = 200, seed = "11")
    void anyNameSurvives(@ForAll String host, @ForAll String phase) {
        Profile profile = profile(host, phase);

        assertThat(read(ProfileWriter.format(profile, 0))).isEqualTo(profile);
    }

    @Test
    void readsAFileThatAnEditorHasSaved() {
        assertThat(read("\uFEFF"
                        + TEXT.replace("\t", "  ").replace("\n", " \r\n\r\n").replace("flow", "FLOW")))
                .isEqualTo(PROFILE);
    }

    @Test
    void skipsLinesAndFieldsThatALaterReleaseAdds() {
        assertThat(read(TEXT.replace("\nphase", "\nenergy\t5\nphase").replace("\n", "\tmore\n")))
                .isEqualTo(PROFILE);
    }

    @Test
    void refusesEveryTruncation() {
        for (int length = 0; length < TEXT.length() - 1; length++) {
            String cut = TEXT.substring(0, length);
            assertThatThrownBy(() -> read(cut))
                    .isInstanceOf(Fault.class)
                    .hasMessageMatching("run.2.jprof.*(cut short|empty).*");
        }
    }

    @Test
    void namesTheLineOfAFault() {
        assertThatThrownBy(() -> read(TEXT.replace("flow\t1", "flow\t5"))).hasMessageStartingWith("run.2.jprof:11: ");
        assertThatThrownBy(() -> read(TEXT.replace("profile\t1", "profile\t2")))
                .hasMessageContainingAll("format 2", "later JSHMEM");
    }

    @Test
    void aGarbledFileIsRefusedOrUsable() {
        Random random = new Random(5);
        String noise = "0123456789-,:%~\t\nx";
        for (int round = 0; round < 3000; round++) {
            StringBuilder text = new StringBuilder(TEXT);
            text.setCharAt(random.nextInt(text.length()), noise.charAt(random.nextInt(noise.length())));
            try {
                assertThat(OpenMpiFormat.format(read(text.toString()))).contains("# OSC");
            } catch (Fault fault) {
                assertThat(fault).hasMessageStartingWith("run.2.jprof");
            }
        }
    }
}
