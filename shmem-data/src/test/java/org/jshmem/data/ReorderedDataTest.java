package org.jshmem.data;

import java.util.stream.Stream;
import org.jshmem.spml.reordering.ReorderedRuns;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Grids, distributed arrays and files need no order that they do not ask for. */
class ReorderedDataTest {
    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> data() {
        return ReorderedRuns.inPlaceOfShm()
                .of(
                        "org.jshmem.data",
                        "ArrayAndFileCallsTest",
                        "ArrayFillTest",
                        "CompoundCallTest",
                        "DistributedArrayTest",
                        "DoubleGridTest",
                        "GridMismatchTest",
                        "GridRulesTest",
                        "NeighbourExchangeTest",
                        "PointLoopTest",
                        "RandomGridsTest",
                        "SharedFilesTest");
    }
}
