package org.jshmem.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VisibilityCheckTest {
    /** Each letter is the host of one PE. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "aaa", "aaabb", "ababa", "abbbcca"})
    void everyFileHasOneCheckerOnAnotherHostIfThereIsOne(String hosts) {
        List<Integer> checkedFromElsewhere = new ArrayList<>();
        boolean oneHost = !hosts.contains("b");
        for (int rank = 0; rank < hosts.length(); rank++) {
            for (int pe : VisibilityCheck.checkedBy(rank, hosts.length(), n -> hosts.substring(n, n + 1))) {
                if (oneHost || hosts.charAt(pe) != hosts.charAt(rank)) {
                    checkedFromElsewhere.add(pe);
                }
            }
        }
        assertThat(checkedFromElsewhere)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, hosts.length()).boxed().toList());
    }

    @Test
    void refusesAFileThatHasNotArrivedWhole(@TempDir Path root) throws IOException {
        CheckpointFolder folder = new CheckpointFolder(root);
        VisibilityCheck check = new VisibilityCheck(folder, 5, Duration.ofMillis(30));
        Files.createDirectory(folder.subfolder(5));
        assertThatThrownBy(() -> check.awaitPart(1, 4)).hasMessageContainingAll("pe-1.data", "uploads");
        Files.writeString(folder.part(5, 1), "abc");
        assertThatThrownBy(() -> check.awaitPart(1, 4)).hasMessageContaining("pe-1.data");
        check.awaitPart(1, 3);

        Files.writeString(folder.manifest(), manifestOf(4));
        assertThatThrownBy(check::awaitManifest).hasMessageContaining("jshmem.manifest");
        Files.writeString(folder.manifest(), manifestOf(5));
        check.awaitManifest();
    }

    private static String manifestOf(long save) {
        return new Manifest(Manifest.VERSION, save, 0, 1, RunParameters.ofThisRun(save, Map.of()), List.of(), List.of())
                .text();
    }
}
