package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jshmem.launcher.node.Launch;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.program.Program;
import org.jshmem.launcher.remote.Frame.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WireTest {
    private final ByteArrayOutputStream wire = new ByteArrayOutputStream();
    private final Link sender = new Link(InputStream.nullInputStream(), wire, _ -> {});
    private final List<String> noise = new ArrayList<>();

    private Link receiver(String text) {
        return new Link(new ByteArrayInputStream(text.getBytes(UTF_8)), OutputStream.nullOutputStream(), noise::add);
    }

    @Property(tries = 100, seed = "2")
    void aFrameSurvivesLoginNoiseAndATerminalsLineEnds(@ForAll Kind kind, @ForAll int number, @ForAll byte[] data)
            throws IOException {
        wire.reset();
        noise.clear();
        sender.send(new Frame(kind, number, data));
        Link link = receiver("Welcome\nno newline" + wire.toString(UTF_8).replace("\n", "\r\n"));

        assertThat(link.receive()).usingRecursiveComparison().isEqualTo(new Frame(kind, number, data));
        assertThat(link.receive()).isNull();
        assertThat(noise).containsExactly("Welcome", "no newline");
    }

    @Test
    void garbledFramesAreRefused() {
        for (String line : List.of("", "WHAT 0 ", "DONE x ", "DONE 0", "DONE 0 !!")) {
            assertThatThrownBy(receiver("@jshmem " + line + "\n")::receive).hasMessageContaining("garbled");
        }
    }

    @Property(tries = 50, seed = "3")
    void anOfferKeepsEveryWord(@ForAll String text) {
        String word = text.replace('\0', ' ');
        Path output = Path.of("/out");
        Offer offer = new Offer(
                new Launch(
                        new Program(List.of(Path.of("/a b.jar")), List.of(), "Main", List.of(word, "", word)),
                        Path.of("/work dir"),
                        Map.of("spml", word),
                        Optional.of(new OutputFolder(output, Map.of("name", "file"))),
                        List.of(new Launch.Pe(3, List.of(), List.of("-Dx=" + word), Map.of("X", word, "Y", "")))),
                List.of("print"));

        assertThat(Offer.decode(offer.encode(), output)).isEqualTo(offer);
    }

    @Test
    void aFolderArrivesWhole(@TempDir Path from, @TempDir Path to) throws IOException {
        Files.write(Files.createDirectory(from.resolve("sub")).resolve("big"), new byte[200_000]);
        Files.createFile(from.resolve("empty"));
        Cargo.send(sender, from, Path.of("x"), 200_000);

        Link link = receiver(wire.toString(UTF_8));
        try (Cargo cargo = new Cargo(to)) {
            for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
                cargo.receive(frame);
            }
        }
        assertThat(to.resolve("x/sub/big")).hasSameBinaryContentAs(from.resolve("sub/big"));
        assertThat(to.resolve("x/empty")).isEmptyFile();
        assertThatThrownBy(() -> Cargo.send(sender, from, Path.of("x"), 199_999))
                .hasMessageContaining("over the limit");
    }

    @Test
    void aFileStaysInItsFolder(@TempDir Path folder) throws IOException {
        try (Cargo cargo = new Cargo(folder.resolve("in"))) {
            for (String name : List.of("../out", folder.resolve("out").toString())) {
                assertThatThrownBy(() -> cargo.receive(Frame.of(Kind.FILE, 0, name)))
                        .hasMessageContaining("leads out of");
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFingerprintFollowsEveryClassOfAFolder(@TempDir Path folder) throws IOException {
        Program program = new Program(List.of(folder), List.of(), "Main", List.of());
        Files.writeString(folder.resolve("Other.class"), "old");
        String before = Cargo.fingerprint(folder, program);
        Files.writeString(folder.resolve("notes.txt"), "anything");
        assertThat(Cargo.fingerprint(folder, program)).isEqualTo(before);
        Files.writeString(folder.resolve("Other.class"), "new");
        assertThat(Cargo.fingerprint(folder, program)).isNotEqualTo(before);
    }

    @Test
    void aFingerprintLooksThroughLinksEvenWhenTheyLoop(@TempDir Path folder) throws IOException {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        Path link = Files.createSymbolicLink(folder.resolve("current"), classes);
        Program program = new Program(List.of(link), List.of(), "Main", List.of());
        Files.writeString(classes.resolve("Main.class"), "old");
        assertThat(Cargo.fingerprint(link, program)).isEqualTo(Cargo.fingerprint(classes, program));

        Files.createSymbolicLink(classes.resolve("loop"), classes);
        String before = Cargo.fingerprint(link, program);
        Files.writeString(classes.resolve("Main.class"), "new");
        assertThat(Cargo.fingerprint(link, program)).isNotEqualTo(before);
    }
}
