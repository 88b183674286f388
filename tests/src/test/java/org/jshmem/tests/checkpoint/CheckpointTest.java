package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.Checkpoint;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Context;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    @TempDir
    Path folder;

    @ShmemTest(
            pes = {1, 3},
            spml = {"shm", "tcp", "mixed"})
    void restoresTheLastSave(Shmem shmem) {
        State state = State.of(shmem, folder.resolve("not/yet there"), 70_001).fill(9);
        assertThat(state.checkpoint().restore()).isEmpty();
        state.expectHolds(9);
        state.save(1);
        state.save(Long.MIN_VALUE);
        state.fill(3).expectRestored(Long.MIN_VALUE);
        assertThat(folder.resolve("not/yet there").toFile().list())
                .filteredOn(name -> name.startsWith("save-"))
                .hasSize(1);
    }

    /** With this length, elements straddle the chunks that are written, and the files are synced on the way. */
    @ShmemTest(pes = 2, spml = "shm")
    void restoresALargeSave(Shmem shmem) {
        State state = State.of(shmem, folder, 2_200_001);
        state.save(1);
        state.save(2);
        assertThat(folder.toFile().list())
                .filteredOn(name -> name.startsWith("save-"))
                .hasSize(1);
        state.fill(0).expectRestored(2);
    }

    @Test
    void restoresUnderAnotherTransportAndHeapLayout() {
        Shmem.builder()
                .pes(3)
                .set("spml", "shm")
                .run(shmem -> State.of(shmem, folder, 100).save(5));
        Shmem.builder().pes(3).set("spml", "tcp").run(shmem -> {
            shmem.mallocByte(1000);
            State state = State.of(shmem, folder, 100);
            Checkpoint reordered = shmem.checkpoint(folder);
            for (int i = 5; i >= 0; i--) {
                reordered.add("array " + i, state.arrays().get(i));
            }
            assertThat(reordered.restore()).hasValue(5);
            state.expectHolds(5);
        });
    }

    @ShmemTest(pes = 3, spml = "tcp")
    void completesEveryContextsTrafficFirst(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(2);
        Checkpoint checkpoint = shmem.checkpoint(folder).add("a", array);
        int next = (shmem.myPe() + 1) % 3;
        try (Context context = shmem.createContext()) {
            array.put(0, 1, next);
            array.with(context).atomicAdd(1, 2, next);
            checkpoint.save(0);
            array.put(0, 10, next);
            array.with(context).atomicAdd(1, 20, next);
            checkpoint.restore();
        }
        shmem.barrierAll();
        assertThat(List.of(array.getLocal(0), array.getLocal(1))).containsExactly(1L, 2L);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void takesSlicesAndAnyName(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(3);
        array.setLocal(0, new long[] {1, 2, 3}, 0, 3);
        Checkpoint checkpoint = shmem.checkpoint(folder).add(" ../größe\r\n100% +", array.slice(1, 1));
        checkpoint.save(1);
        array.localSegment().fill((byte) 0);
        checkpoint.restore();
        assertThat(List.of(array.getLocal(0), array.getLocal(1), array.getLocal(2)))
                .containsExactly(0L, 2L, 0L);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void deleteRemovesOnlyItsOwnFiles(Shmem shmem) throws IOException {
        State state = State.of(shmem, folder, 1);
        shmem.checkpoint(folder.resolve("absent")).delete();
        if (shmem.myPe() == 0) {
            Files.writeString(Files.createDirectory(folder.resolve("save-me")).resolve("pe-0.data"), "mine");
        }
        state.save(1);
        state.checkpoint().delete();
        assertThat(folder.toFile().list()).containsExactly("save-me");
        assertThat(folder.resolve("save-me/pe-0.data")).hasContent("mine");
        assertThat(state.checkpoint().restore()).isEmpty();
    }

    @ShmemTest(pes = 2, spml = "shm")
    void ignoresAndThenSweepsWhatAKilledSaveLeft(Shmem shmem) throws IOException {
        State state = State.of(shmem, folder, 10);
        state.save(1);
        Path unfinished = folder.resolve("save-00000000000000ff");
        if (shmem.myPe() == 0) {
            Files.writeString(Files.createDirectory(unfinished).resolve("pe-1.data"), "half");
            Files.writeString(folder.resolve("jshmem.manifest.new"), "jshmem-check");
        }
        state.fill(0).expectRestored(1);
        state.save(2);
        assertThat(unfinished).doesNotExist();
        state.fill(0).expectRestored(2);
    }

    @ShmemTest(pes = 3)
    void saysWhenPesDoNotShareTheFolder(Shmem shmem) {
        Path shared = folder.resolve("shared");
        State.of(shmem, shared, 10).save(1);
        State lastApart = State.of(shmem, shmem.myPe() == 2 ? folder.resolve("own") : shared, 10);
        State firstApart = State.of(shmem, shmem.myPe() == 0 ? folder.resolve("own") : shared, 10);
        assertThatThrownBy(() -> lastApart.save(2))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("PE 2", "hosts share");
        assertThatThrownBy(lastApart.checkpoint()::restore).hasMessageContainingAll("PE 2", "hosts share");
        assertThatThrownBy(firstApart.checkpoint()::restore).hasMessageContainingAll("PE 1", "hosts share");
        State.of(shmem, shared, 10).expectRestored(1);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void refusesAFileAsTheFolder(Shmem shmem) throws IOException {
        Path file = folder.resolve("file");
        if (shmem.myPe() == 0) {
            Files.writeString(file, "mine");
        }
        assertThatThrownBy(() -> shmem.checkpoint(file).save(1)).hasMessageContaining(file + " is a file");
        assertThatThrownBy(() -> shmem.checkpoint(file.resolve("below")).save(1))
                .hasMessageContaining(file + " is a file");
        assertThatThrownBy(() -> shmem.checkpoint(file).restore()).hasMessageContaining("is a file");
        assertThat(file).hasContent("mine");
    }

    @Test
    void pesMustAgreeOnTheStepAndTheArrays() {
        Shmem.builder().pes(3).run(shmem -> {
            boolean odd = shmem.myPe() == 2;
            SymmetricLongArray array = shmem.mallocLong(4);
            SymmetricArray ints = shmem.mallocInt(4);
            expectMismatch(() -> shmem.checkpoint(folder).save(odd ? -8 : 7), "save(step 7), but", "save(step -8).");
            expectMismatch(
                    shmem.checkpoint(folder).add(odd ? "pears" : "apples", array)::restore, "'apples'", "'pears'");
            expectMismatch(shmem.checkpoint(folder).add("a", odd ? ints : array)::restore, "long[4]", "int[4]");
            Checkpoint many = shmem.checkpoint(folder);
            for (int i = 0; i < (odd ? 999 : 1000); i++) {
                many.add("é".repeat(20) + i, array);
            }
            expectMismatch(() -> many.save(1), "é999' as array 1000 of 1000", "with 999 arrays");
        });
        assertThat(folder).isEmptyDirectory();
    }

    private static void expectMismatch(ThrowingCallable call, String first, String last) {
        assertThatThrownBy(call)
                .isInstanceOf(CollectiveMismatchException.class)
                .message()
                .containsSubsequence("PE 0 calls Checkpoint.", first, "PE 2 calls Checkpoint.", last);
    }

    @ShmemTest(pes = 1, spml = "shm")
    void refusesBadNamesAndFreedArrays(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(1);
        Checkpoint checkpoint = shmem.checkpoint(folder).add("a", array);
        for (String name : List.of("a", "", " ", "x".repeat(201), "\uD800")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> checkpoint.add(name, array))
                    .withMessageStartingWith("name '");
        }
        SymmetricLongArray grown = array.realloc(2);
        assertThatIllegalStateException().isThrownBy(() -> checkpoint.save(1)).withMessageContaining("'a'");
        assertThatIllegalStateException().isThrownBy(() -> checkpoint.add("b", array));
        checkpoint.add("a", grown).save(2);
        assertThat(checkpoint.restore()).hasValue(2);
        for (int i = 1; i < 1000; i++) {
            checkpoint.add("more" + i, grown);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> checkpoint.add("last", grown))
                .withMessageContaining("1000");
    }
}
