package org.jshmem.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

class SharedFilesTest {
    private static final String MARK = "\uFEFF";

    @TempDir
    Path folder;

    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            spml = "shm")
    void eachLineGoesToOnePeInOrder(Shmem shmem) throws IOException {
        List<String> texts =
                new ArrayList<>(List.of("", "\n", "\r", "\r\n", "a", "a\r\n\r\nb", "\n\r\n\r\r", "a\n" + MARK + "b"));
        texts.add("€".repeat(100_000));
        texts.add("a\n" + "x".repeat(131_069) + "\r\n" + "😀".repeat(40_000) + "\rb");
        Random random = new Random(1);
        String[] pieces = {"\n", "\r", "\r\n", "a", "é", "€", "😀", "\u2028", "\u0085"};
        for (int length = 1; length <= 20; length++) {
            texts.add(random.ints(length, 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(Collectors.joining()));
        }
        Team team = shmem.world();
        for (String text : texts) {
            for (String mark : List.of("", MARK)) {
                List<String> own = SharedFiles.lines(team, save(team, (mark + text).getBytes(UTF_8)))
                        .toList();
                List<String> all = text.lines().toList();
                int before = (int) team.exscan(ReduceOp.SUM, own.size());
                assertThat(team.reduce(ReduceOp.SUM, own.size())).isEqualTo(all.size());
                assertThat(own).isEqualTo(all.subList(before, before + own.size()));
            }
        }
    }

    @ShmemTest(pes = {1, 5})
    @SuppressWarnings("StreamToIterable")
    void sharesAreEvenAndMayBeWrittenOverTheirSource(Shmem shmem) throws IOException {
        Team team = shmem.world().split(0, -shmem.myPe());
        List<String> all =
                IntStream.range(10_000, 60_000).mapToObj(i -> "é" + i).toList();
        Path path = save(team, (String.join("\r\n", all) + "\r\n").getBytes(UTF_8));
        assertThat(SharedFiles.lines(team, path).count()).isEqualTo(all.size() / team.nPes());
        try (Stream<String> lines = SharedFiles.lines(team, path)) {
            Iterable<StringBuilder> once = lines.map(StringBuilder::new)::iterator;
            SharedFiles.write(team, path, once);
        }
        assertThat(Files.readString(path)).isEqualTo(String.join("\n", all) + "\n");
        assertThat(folder.toFile().list()).containsExactly("text");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void writesThroughLinksAndKeepsPermissions(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path path = save(team, new byte[100]);
        Path link = folder.resolve("l".repeat(255));
        if (team.myPe() == 0) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
            Files.createSymbolicLink(link, path.getFileName());
        }
        SharedFiles.write(team, link, Collections.nCopies(team.myPe(), team.myPe() == 1 ? "" : "two"));
        assertThat(path).hasContent("\ntwo\ntwo\n");
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rw-r-----");
        SharedFiles.write(team, path, List.of());
        assertThat(path).isEmptyFile();
    }

    @ShmemTest(pes = 3)
    void aFileThatOnePeCannotReadFailsOnAll(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path missing = folder.resolve("missing");
        assertFails(() -> SharedFiles.lines(team, missing), "PE 0 cannot read " + missing + ": there is no such file");
        assertFails(() -> SharedFiles.lines(team, folder), "only a regular file");
        Path path = save(team, "a\nb\nc\nd\ne\nf\ncafé\n".getBytes(ISO_8859_1));
        assertFails(
                () -> SharedFiles.lines(team, team.myPe() == 1 ? missing.resolve("text") : path), "PE 1 cannot read");
        assertFails(() -> SharedFiles.lines(team, path), "PE 2 cannot read", "not UTF-8: the byte 0xe9 at offset 15");
        save(team, new byte[] {'a', (byte) 0xe2, (byte) 0x82});
        assertFails(() -> SharedFiles.lines(team, path), "0xe2 at offset 1");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        new GZIPOutputStream(packed).close();
        save(team, packed.toByteArray());
        assertFails(() -> SharedFiles.lines(team, path), "If the file is compressed, unpack it");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void pesMayReadCopiesOnlyIfTheyAreEqual(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path own = Files.createDirectory(folder.resolve("host" + team.myPe())).resolve("text");
        Files.writeString(own, "x".repeat(team.myPe()));
        assertFails(() -> SharedFiles.lines(team, own), "1 bytes here and 0 on PE 0", "All PEs must name one file");
        Files.writeString(own, team.myPe() == 2 ? "A\nb\nc\n" : "a\nb\nc\n");
        assertFails(() -> SharedFiles.lines(team, own), "PE 2 cannot read " + folder, "other bytes here than on PE 0");
        Files.writeString(own, "0\n1\n2\n");
        assertThat(SharedFiles.lines(team, own)).containsExactly("" + team.myPe());
        assertFails(() -> SharedFiles.write(team, own, List.of("new")), "it is not the file that PE 0 writes");
        assertThat(own.getParent().toFile().list()).containsExactly("text");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aFileThatMisreportsItsSizeIsRefused(Shmem shmem) {
        // The first says that it is empty, and the second that it has a whole page.
        for (Path path : List.of(Path.of("/proc/version"), Path.of("/sys/devices/system/cpu/online"))) {
            assumeTrue(Files.isReadable(path));
            assertFails(() -> SharedFiles.lines(shmem.world(), path), "it does not end there", "Copy it");
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aFileThatChangesUnderItsStreamGivesNoChangedLine(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path path = save(team, "a\nb\nc\n".getBytes(UTF_8));
        try (Stream<String> lines = SharedFiles.lines(team, path)) {
            save(team, "A\nB\nC\n".getBytes(UTF_8));
            assertFails(lines::findFirst, "it has been changed in place");
        }
    }

    @ShmemTest(pes = 3)
    void aFailedWriteLeavesTheEarlierFile(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path path = save(team, "earlier\n".getBytes(UTF_8));
        List<String> good = List.of("good");
        Iterable<String> throwing = () -> {
            throw new IllegalStateException("no lines today");
        };
        assertFails(() -> SharedFiles.write(team, path, team.myPe() == 2 ? throwing : good), "PE 2", "no lines today");
        assertFails(() -> SharedFiles.write(team, path, team.myPe() == 1 ? List.of("\ud83d") : good), "surrogate");
        assertFails(
                () -> SharedFiles.write(team, team.myPe() == 1 ? folder.resolve("other") : path, good),
                "calls SharedFiles.write(" + folder.resolve("other") + ")");
        assertFails(() -> SharedFiles.write(team, folder.resolve("no/text"), good), "no such file or folder");
        assertFails(() -> SharedFiles.write(team, folder, good), "only a regular file");
        assertThat(path).hasContent("earlier\n");
        assertThat(folder.toFile().list()).containsExactly("text");
    }

    private static void assertFails(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(ShmemException.class).hasMessageContainingAll(words);
    }

    private Path save(Team team, byte[] bytes) throws IOException {
        Path path = folder.resolve("text");
        team.barrier();
        if (team.myPe() == 0) {
            Files.write(path, bytes);
        }
        team.barrier();
        return path;
    }
}
