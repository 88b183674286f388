package org.jshmem.solvers;

import java.util.stream.Stream;
import org.jshmem.spml.reordering.ReorderedRuns;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Matrices and solvers need no order that they do not ask for. */
class ReorderedSolversTest {
    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> solvers() {
        return ReorderedRuns.inPlaceOfShm()
                .skipping("AllocatesNothing")
                .of(
                        "org.jshmem.solvers",
                        "DenseVectorTest",
                        "MatrixMarketTest",
                        "SolverCallsTest",
                        "SolverTest",
                        "SparseMatrixTest");
    }
}
