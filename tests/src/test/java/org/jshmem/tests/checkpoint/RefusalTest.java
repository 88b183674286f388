package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricArray;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A checkpoint that does not fit, or is damaged, is refused by name on every PE, with the arrays untouched. */
class RefusalTest {
    private static final int LENGTH = 4;

    @TempDir
    Path folder;

    private Path manifest;

    @BeforeEach
    void save() {
        manifest = folder.resolve("jshmem.manifest");
        Shmem.builder().pes(3).run(shmem -> State.of(shmem, folder, LENGTH).save(1));
    }

    @Test
    void anotherPeCount() {
        Shmem.builder()
                .pes(2)
                .run(shmem ->
                        expectRefusal(State.of(shmem, folder, LENGTH), "3 PEs", "has 2", "symmetric array 'array 0'"));
    }

    @Test
    void anotherLengthTypeOrName() {
        Shmem.builder().pes(3).run(shmem -> {
            expectRefusal(State.of(shmem, folder, 5), "'array 3'", "long[4]", "long[5]");
            State more = State.of(shmem, folder, LENGTH);
            more.checkpoint().add("extra", shmem.mallocInt(1));
            expectRefusal(more, "no array 'extra'");
            SymmetricArray doubles = shmem.mallocDouble(LENGTH);
            assertThatThrownBy(shmem.checkpoint(folder).add("array 3", doubles)::restore)
                    .hasMessageContainingAll("'array 3'", "long[4]", "double[4]");
            assertThatThrownBy(shmem.checkpoint(folder).add("array 3", shmem.mallocLong(LENGTH))::restore)
                    .hasMessageContainingAll("array 5", "not added");
        });
    }

    @Test
    void anyOneChangedByteOfAnyFile() throws IOException {
        for (Path file : new Path[] {manifest, part(2)}) {
            byte[] good = Files.readAllBytes(file);
            Shmem.builder().pes(3).run(shmem -> {
                State state = State.of(shmem, folder, LENGTH);
                for (int i = 0; i < good.length; i++) {
                    if (shmem.myPe() == 0) {
                        byte[] bad = good.clone();
                        bad[i] ^= 0x40;
                        Files.write(file, bad);
                    }
                    expectRefusal(state, file.toString());
                }
            });
            Files.write(file, good);
        }
    }

    @Test
    void aDamagedArrayIsNamed() throws IOException {
        byte[] bytes = Files.readAllBytes(part(1));
        bytes[bytes.length - 6]++;
        Files.write(part(1), bytes);
        expectRefusal("PE 1", "pe-1.data is damaged", "'array 5'");
    }

    @Test
    void aShortOrLongOrMissingOrMisplacedPart() throws IOException {
        Path part = part(2);
        byte[] good = Files.readAllBytes(part);
        for (int length : new int[] {0, good.length - 1, good.length + 1}) {
            Files.write(part, Arrays.copyOf(good, length));
            expectRefusal("pe-2.data is damaged", length + " bytes");
        }
        Files.copy(part(1), part, StandardCopyOption.REPLACE_EXISTING);
        expectRefusal("pe-2.data is damaged", "header");
        Files.delete(part);
        expectRefusal("pe-2.data is missing");
    }

    @Test
    void aManifestThatIsCutShortOrOfALaterVersion() throws IOException {
        String good = Files.readString(manifest);
        for (String bad : new String[] {"", "jshmem-checkpoint 2", good.substring(0, good.indexOf("crc32c"))}) {
            Files.writeString(manifest, bad);
            expectRefusal("jshmem.manifest is damaged");
        }
        Files.writeString(manifest, good.replace("checkpoint 3", "checkpoint 4"));
        expectRefusal("format version 4");
    }

    @Test
    void butNotAManifestThatGainedCrlfAndAByteOrderMark() throws IOException {
        Files.writeString(manifest, "\uFEFF" + Files.readString(manifest).replace("\n", "\r\n"));
        Shmem.builder().pes(3).run(shmem -> State.of(shmem, folder, LENGTH).expectRestored(1));
    }

    @Test
    void andANewSaveReplacesADamagedOne() throws IOException {
        Path old = part(0);
        Files.writeString(manifest, "rubbish");
        Shmem.builder().pes(2).run(shmem -> {
            State.of(shmem, folder, LENGTH).save(2);
            State.of(shmem, folder, LENGTH).expectRestored(2);
        });
        assertThat(old).doesNotExist();
    }

    private void expectRefusal(String... words) {
        Shmem.builder().pes(3).run(shmem -> expectRefusal(State.of(shmem, folder, LENGTH), words));
    }

    private static void expectRefusal(State state, String... words) {
        Checkpoint checkpoint = state.fill(7).checkpoint();
        assertThatThrownBy(checkpoint::restore)
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContainingAll(words);
        state.expectHolds(7);
    }

    private Path part(int pe) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.endsWith("pe-" + pe + ".data"))
                    .findAny()
                    .orElseThrow();
        }
    }
}
