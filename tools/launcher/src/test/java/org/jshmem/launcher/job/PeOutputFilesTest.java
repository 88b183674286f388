package org.jshmem.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.node.Node.Channel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeOutputFilesTest {
    private final List<IOException> failures = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"9, rank.0, rank.8", "10, rank.00, rank.09", "101, rank.000, rank.100"})
    void ranksArePaddedAsInOpenMpi(int pes, String first, String last) {
        var _ = new PeOutputFiles(folder, pes, failures::add);

        assertThat(folder.resolve("1").toFile().list()).hasSize(pes).contains(first, last);
        assertThat(folder.resolve("1", last, "stderr")).isEmptyFile();
    }

    @Test
    void aRestartAppendsAndANewJobDoesNot() {
        for (int job = 0; job < 2; job++) {
            PeOutputFiles files = new PeOutputFiles(folder, 1, failures::add);
            for (String text : List.of("first ", "", "second", "")) {
                files.accept(0, Channel.OUT, text.getBytes(UTF_8));
            }
        }

        assertThat(folder.resolve("1/rank.0/stdout")).content().isEqualTo("first second");
    }

    @Test
    void aFileThatCannotBeWrittenIsReportedOnce() throws IOException {
        PeOutputFiles files = new PeOutputFiles(folder, 1, failures::add);
        Path file = folder.resolve("1/rank.0/stdout");
        Files.delete(file);
        Files.createDirectory(file);
        files.accept(0, Channel.OUT, new byte[1]);
        files.accept(0, Channel.OUT, new byte[1]);

        assertThat(failures).singleElement().asString().contains(file.toString());
        assertThatThrownBy(() -> new PeOutputFiles(folder, 1, failures::add)).hasMessageContaining("--output-filename");
    }
}
