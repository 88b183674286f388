package org.jshmem.collectives;

import java.util.stream.Stream;
import org.jshmem.spml.reordering.ReorderedRuns;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The collectives need no order that they do not ask for. */
class ReorderedCollectivesTest {
    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> collectives() {
        return ReorderedRuns.inPlaceOfTcp()
                .of("org.jshmem.collectives", "AlgorithmsTest", "GroupTest", "GroupInterruptTest", "GroupMismatchTest");
    }
}
