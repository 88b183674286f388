package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.MemoryLimit;
import org.jshmem.topology.PeSite;
import org.junit.jupiter.api.Test;

/** Pods on one node of four CPUs and 12,000 bytes. */
class SiteExchangeTest {
    private static final MemoryLimit NODE = limit("", 12_000);

    private static MemoryLimit limit(String group, long bytes) {
        return new MemoryLimit("boot", group, bytes);
    }

    private static PeSite within(MemoryLimit... limits) {
        return new PeSite("pod", "boot", "", List.of(limits), 4, CpuSet.parse("0-3"), List.of());
    }

    private static PeSite underQuota(String group, int cpus) {
        return new PeSite("pod", "boot", group, List.of(NODE), cpus, CpuSet.parse("0-3"), List.of());
    }

    private static SiteExchange of(PeSite... sites) {
        return SiteExchange.read(Stream.of(sites).map(PeSite::encode).toList());
    }

    @Test
    void eachLimitIsDividedAmongExactlyThePesInsideIt() {
        PeSite a = within(NODE, limit("a", 4000));
        PeSite b = within(NODE, limit("b", 3000));
        assertThat(of(a, a, b).smallestShare()).isEqualTo(2000);
        assertThat(of(a, a, b).pesSharingMemory(0)).isEqualTo(2);
        assertThat(of(a, a, b).pesSharingMemory(2)).isEqualTo(1);
        assertThat(of(a, within(NODE)).pesSharingMemory(1)).isEqualTo(2);
    }

    @Test
    void aLooserLimitThatPodsShareCanBeTheOneThatBinds() {
        MemoryLimit parent = limit("parent", 5000);
        PeSite a = within(NODE, parent, limit("a", 4000));
        PeSite b = within(NODE, parent, limit("b", 4000));
        assertThat(of(a, b, within(NODE)).smallestShare()).isEqualTo(2500);
        assertThat(of(within(NODE, limit("a", 9000)), within(NODE, limit("b", 9000)))
                        .smallestShare())
                .isEqualTo(6000);
    }

    @Test
    void podsAreCrowdedBeyondTheirOwnQuotaOrBeyondTheNodesCpus() {
        PeSite a = underQuota("a", 2);
        PeSite b = underQuota("b", 2);
        assertThat(of(a, a, b, b).crowded(0)).isFalse();
        assertThat(of(a, a, a, b).crowded(0)).isTrue();
        assertThat(of(a, a, a, b).crowded(3)).isFalse();
        assertThat(of(a, a, b, b, underQuota("c", 2)).crowded(0)).isTrue();
    }
}
