package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.jshmem.spml.Port;
import org.jshmem.spml.SpmlJob;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.TransportContract;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncryptedTcpContractTest extends TransportContract {
    @Override
    protected String transport() {
        return "tcp";
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of("spml", "tcp", "spml_tcp_encrypt", "on");
    }

    /**
     * A record is longer than the buffers of a connection that finds the pool empty, and with five PEs only a selector
     * finds the sockets to read. So this hangs if decrypted bytes are ever left behind.
     */
    @ParameterizedTest
    @CsvSource({"1, 0", "0, 0", "0, 32m"})
    void bulkDataArrivesWithAnyBuffersAndEitherKindOfSocket(String nativeCalls, String poolSize) {
        Map<String, String> settings = Map.of(
                "spml",
                "tcp",
                "spml_tcp_encrypt",
                "on",
                "spml_tcp_native_calls",
                nativeCalls,
                "spml_tcp_pool_size",
                poolSize);
        SpmlJob.run(5, settings, spml -> {
            int me = spml.environment().rank();
            long[] data = new Random(me).longs(40_001).toArray();
            long bytes = (long) data.length * Long.BYTES;
            long mine = SpmlJob.allocate(spml, 5 * bytes) + me * bytes;
            Port port = spml.open(TrafficClass.DEFAULT);
            for (int pe = 0; pe < 5; pe++) {
                long[] back = new long[data.length];
                port.put(pe, mine, data, 0, bytes);
                port.quiet();
                port.get(pe, mine, back, 0, bytes);
                assertThat(Arrays.mismatch(back, data)).isEqualTo(-1);
            }
        });
    }
}
