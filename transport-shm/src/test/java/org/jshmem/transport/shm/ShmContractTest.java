package org.jshmem.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TransportContract;
import org.junit.jupiter.api.Test;

class ShmContractTest extends TransportContract {
    @Override
    protected String transport() {
        return "shm";
    }

    @Test
    void peersAreReachedByPlainLoadsAndStores() {
        onRing((spml, port, next, _) -> assertThat(port.direct(next))
                .isSameAs(spml.mapping(next).orElseThrow().memory()));
    }

    @Test
    void groupsThatShareNoMemoryNeedAnotherTransport() {
        assertThatThrownBy(() -> SpmlJob.run(3, Map.of("spml", "shm", "spml_shm_group_size", "2"), _ -> {}))
                .hasMessageContainingAll("No transport joins", "keeps them apart", "add tcp");
    }
}
