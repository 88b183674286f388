package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The conformance cases again, with each PE in a JVM of its own. */
class ProcessesTest {
    @ParameterizedTest(name = "{0} PEs, {1}")
    @CsvSource({"3,spml_shm_group_size=2"})
    void allCasesPass(int pes, String setting) {
        Result result = Command.jshmem("run", "-n", "" + pes, "-D" + setting)
                .program(AllCasesProgram.class)
                .run()
                .expectSuccess();
        assertThat(result.outLines())
                .hasSizeGreaterThan(25)
                .isEqualTo(AllCasesProgram.cases(AllCasesProgram.CLASSES).stream()
                        .map(Method::getName)
                        .toList());
        assertThat(result.err()).isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} PEs, {1}")
    @CsvSource({"1,spml=shm", "2,spml=shm", "2,spml=tcp", "5,spml=shm", "5,spml=tcp", "8,spml_shm_group_size=3"})
    void inMoreShapes(int pes, String setting) {
        allCasesPass(pes, setting);
    }
}
