package org.jshmem.data.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.SharedFiles;
import org.jshmem.internal.CompoundCall;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** Drafts that lose bytes, as they do on a file system that hosts cannot write together. */
class TeamOutputFileTest {
    private static final int PART_BYTES = 100;

    @TempDir
    Path folder;

    @ShmemTest(pes = 3, spml = "shm")
    void aDamagedDraftIsNotPutInPlace(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path path = folder.resolve("file");
        SharedFiles.write(team, path, List.of("earlier"));
        Map<Integer, String> findings = new TreeMap<>(Map.of(
                150, "PE 1 cannot write " + path + ": the draft lacks bytes that PE 1 wrote",
                199, "PE 0 cannot write " + path + ": the draft lacks bytes that PE 1 wrote",
                300, "the draft has 301 of its 300 bytes"));
        findings.forEach((position, finding) -> assertThatThrownBy(() -> writeAndZero(team, path, position))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll(finding, "object store"));
        assertThat(path).hasContent("earlier\n".repeat(3));
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    private void writeAndZero(Team team, Path path, long position) {
        try (CompoundCall call = SharedPaths.openCall(team, "write", path, "", 0);
                TeamOutputFile file = TeamOutputFile.create(call, team, path)) {
            file.commit(3 * PART_BYTES, part -> {
                byte[] bytes = new byte[PART_BYTES];
                Arrays.fill(bytes, (byte) 1);
                part.write(ByteBuffer.wrap(bytes), (long) team.myPe() * PART_BYTES);
                if (team.myPe() == 1) {
                    String draft = folder.toFile().list((_, name) -> name.endsWith(".tmp"))[0];
                    try (FileChannel channel = FileChannel.open(folder.resolve(draft), StandardOpenOption.WRITE)) {
                        channel.write(ByteBuffer.allocate(1), position);
                    }
                }
            });
        }
    }
}
