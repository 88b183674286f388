package org.jshmem.memheap;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappingBudgetTest {
    @TempDir
    Path proc;

    @Test
    void anEighthIsLeftToTheJvmAndUnmappingMakesRoom() throws IOException {
        Files.writeString(Files.createDirectories(proc.resolve("sys/vm")).resolve("max_map_count"), "800\n");
        MappingBudget budget = new MappingBudget(proc);
        for (int used = 690; used < 700; used++) {
            use(used);
            budget.take();
        }
        use(700);
        assertThatThrownBy(budget::take)
                .isInstanceOf(Fault.class)
                .hasMessageContainingAll("700 of the 800", "vm.max_map_count", "slices");
        use(699);
        assertThatCode(budget::take).doesNotThrowAnyException();
    }

    @Test
    void aSystemThatTellsNoLimitHasNone() {
        MappingBudget budget = new MappingBudget(proc);
        assertThatCode(() -> IntStream.range(0, 100_000).forEach(_ -> budget.take()))
                .doesNotThrowAnyException();
    }

    private void use(int mappings) throws IOException {
        Files.writeString(
                Files.createDirectories(proc.resolve("self")).resolve("maps"), "a mapping\n".repeat(mappings));
    }
}
