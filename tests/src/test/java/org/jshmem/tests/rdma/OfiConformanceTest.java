package org.jshmem.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.spml.reordering.ReorderedRuns;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The conformance tests that need PEs as threads, in both modes of addressing. {@link OfiJobsTest} runs the others. */
@Tag("slow")
@ParameterizedClass(name = "virtual addresses: {0}")
@ValueSource(booleans = {false, true})
record OfiConformanceTest(boolean basicRegistration) {
    @BeforeAll
    static void needsTheLibrary() {
        OfiJobsTest.needsTheLibrary();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"InterruptTest", "MismatchTest", "ModelTest", "OrderingTest", "TeamMemoryTest", "TeamSumTest"})
    void passesOverOfi(String name) {
        int opened = OfiStandIn.during(
                basicRegistration,
                () -> ReorderedRuns.runAgain(
                        "org.jshmem.tests.conformance." + name, "\\b[18] PEs?\\b|\\bshm$", "over ofi"));
        assertThat(opened).isPositive();
    }
}
