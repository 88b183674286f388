package org.jshmem.mca.files;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SharedFoldersTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void goesOnWhereAFolderCannotBeSynced() throws IOException {
        Path withoutSync = Path.of("/proc");
        try (FileChannel folder = FileChannel.open(withoutSync)) {
            assertThatIOException().isThrownBy(() -> folder.force(true));
        }
        assertThatNoException().isThrownBy(() -> SharedFolders.sync(withoutSync));
    }
}
