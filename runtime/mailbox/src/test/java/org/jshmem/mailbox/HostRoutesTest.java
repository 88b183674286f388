package org.jshmem.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.jshmem.spml.SpmlSettings.MailboxRouting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostRoutesTest {
    @ParameterizedTest
    @CsvSource({
        "64, 8, true",
        "64, 32, true",
        "128, 4, true",
        "32, 4, false",
        "64, 63, false",
        "256, 2, false",
        "256, 256, false"
    })
    void routingIsChosenWhereItSavesManyPeers(int pes, int perHost, boolean isUsed) {
        assertThat(new HostRoutes(hosts(pes, perHost), 0).areUsed(MailboxRouting.AUTO))
                .isEqualTo(isUsed);
    }

    @Test
    void at1024PesEachRelaysForOnePeOfEveryOtherHost() {
        int[] hosts = hosts(1024, 32);
        int[] senders = new int[hosts.length];
        for (int pe = 0; pe < hosts.length; pe++) {
            HostRoutes routes = new HostRoutes(hosts, pe);
            IntStream.range(0, hosts.length)
                    .filter(routes::isRemote)
                    .map(routes::nextHop)
                    .distinct()
                    .forEach(relay -> senders[relay]++);
        }
        assertThat(senders).containsOnly(31);
    }

    private static int[] hosts(int pes, int perHost) {
        return IntStream.range(0, pes).map(pe -> pe / perHost).toArray();
    }
}
