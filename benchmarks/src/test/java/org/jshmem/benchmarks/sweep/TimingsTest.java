package org.jshmem.benchmarks.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimingsTest {
    @Test
    void aChangeOfTheMachinesSpeedWithinAPassDoesNotReachTheRatio() {
        Timings timings = new Timings("bcast", new long[] {8}, List.of(Timings.DEFAULT, "chain"));
        double[][] passes = {{100, 200}, {100, 200}, {100, 600}, {300, 600}, {300, 600}};
        for (double[] pass : passes) {
            timings.add(Timings.DEFAULT, 8, pass[0]);
            timings.add("chain", 8, pass[1]);
        }

        assertThat(timings.nanos(Timings.DEFAULT, 8)).isEqualTo(100);
        assertThat(timings.nanos("chain", 8)).isEqualTo(200);
    }
}
