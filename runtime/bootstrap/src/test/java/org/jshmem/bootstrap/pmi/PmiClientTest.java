package org.jshmem.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.hub.HubContact;
import org.jshmem.bootstrap.hub.LocalJob;
import org.junit.jupiter.api.Test;

class PmiClientTest {
    private static final String OPENING = "cmd=response_to_init pmi_subversion=2 rc=0\ncmd=my_kvsname kvsname=K\n";

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    @Test
    void aLongValueTravelsInLinesThatSlurmCanRead() throws IOException {
        String value = "v".repeat(HubContact.MAX_CHARS);
        client(OPENING + "cmd=put_result rc=0\n".repeat(2) + "cmd=barrier_out\ncmd=finalize_ack\n")
                .broadcast(0, value);
        List<String> requests = sent.toString(ISO_8859_1).lines().toList();
        assertThat(requests)
                .startsWith("cmd=init pmi_version=1 pmi_subversion=1")
                .endsWith("cmd=barrier_in", "cmd=finalize")
                .allMatch(line -> line.length() < 600);

        StringBuilder replies = new StringBuilder(OPENING + "cmd=barrier_out\n");
        for (String put : requests.subList(2, 4)) {
            replies.append("value=" + PmiClient.parse(put).get("value") + " extra=1 cmd=get_result\n");
        }
        assertThat(client(replies + "cmd=finalize_ack\n").broadcast(1, "")).isEqualTo(value);
    }

    @Test
    void failuresAndEndlessLinesAreRefused() {
        assertThatThrownBy(() -> client(OPENING + "cmd=barrier_out\ncmd=get_result rc=-1 msg=no_key\n")
                        .broadcast(1, ""))
                .hasMessageContaining("rc=-1 no_key");
        assertThatThrownBy(() -> client("x".repeat(10_000)).broadcast(1, "")).hasMessageContaining("more than 4096");
    }

    @Test
    void aDescriptorThatIsNoSocketIsLeftAlone() {
        Map<String, String> stale = Map.of("PMI_FD", "99999", "PMI_RANK", "1", "PMI_SIZE", "2");
        assertThatThrownBy(() -> PmiComponent.admit(LocalJob.DEFAULTS, stale))
                .hasMessageContainingAll("PMI_FD=99999", "bootstrap=threads");
    }

    private PmiClient client(String replies) {
        return new PmiClient(new ByteArrayInputStream(replies.getBytes(ISO_8859_1)), sent);
    }
}
