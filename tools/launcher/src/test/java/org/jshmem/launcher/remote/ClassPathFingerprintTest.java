package org.jshmem.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassPathFingerprintTest {
    private static final Path ELSEWHERE = Path.of("/elsewhere");

    @TempDir
    Path folder;

    private boolean notices(String file, Path entry, Path workingFolder) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), "old");
        String before = ClassPathFingerprint.of(entry, workingFolder);
        Files.writeString(folder.resolve(file), "new");
        return !ClassPathFingerprint.of(entry, workingFolder).equals(before);
    }

    @Test
    void everyClassAndResourceCountsHoweverManyThereAre() throws IOException {
        for (int i = 0; i < 2500; i++) {
            Files.createFile(folder.resolve("C" + i + ".class"));
        }
        assertThat(notices("a/b/Other.class", folder, ELSEWHERE)).isTrue();
        assertThat(notices("META-INF/model.properties", folder, ELSEWHERE)).isTrue();
        assertThat(notices("app.jar", folder.resolve("app.jar"), folder)).isTrue();
    }

    @Test
    void onlyClassesCountInTheWorkingFolder() throws IOException {
        assertThat(notices("a/b/Other.class", folder.resolve("."), folder)).isTrue();
        assertThat(notices("job.out", folder.resolve("."), folder)).isFalse();
        assertThat(notices(".cache/Other.class", folder, folder)).isFalse();
    }

    @Test
    void linksAreFollowedEvenWhenTheyLoop() throws IOException {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        Path link = Files.createSymbolicLink(folder.resolve("current"), classes);
        Files.createSymbolicLink(classes.resolve("loop"), classes);
        assertThat(notices("classes/Other.class", link, ELSEWHERE)).isTrue();
        assertThat(ClassPathFingerprint.of(link, ELSEWHERE))
                .isEqualTo(ClassPathFingerprint.of(classes, ELSEWHERE))
                .isNotEqualTo(ClassPathFingerprint.of(folder.resolve("absent"), ELSEWHERE));
    }
}
