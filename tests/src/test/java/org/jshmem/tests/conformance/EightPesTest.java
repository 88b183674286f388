package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;

/** The conformance cases again, on more PEs than the quick tests have time for. */
class EightPesTest {
    @Tag("slow")
    @ShmemTest(
            pes = 8,
            spml = {"shm", "tcp", "mixed"},
            timeoutSeconds = 110)
    void allCasesPass(Shmem shmem) throws ReflectiveOperationException {
        assertThat(AllCasesProgram.run(shmem, AllCasesProgram.CLASSES)).hasSizeGreaterThan(25);
    }
}
