package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.FutureTask;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelperChannelTest {
    private final ByteArrayOutputStream wire = new ByteArrayOutputStream();
    private final HelperChannel sender = new HelperChannel(InputStream.nullInputStream(), wire, _ -> {});
    private final List<String> noise = new ArrayList<>();

    private HelperChannel receiver(String text) {
        return new HelperChannel(
                new ByteArrayInputStream(text.getBytes(UTF_8)), OutputStream.nullOutputStream(), noise::add);
    }

    @Property(tries = 100, seed = "2")
    void aMessageSurvivesLoginNoiseAndATerminalsLineEnds(
            @ForAll HelperMessageKind kind, @ForAll int number, @ForAll byte[] data) throws IOException {
        Assume.that(kind != HelperMessageKind.KEY);
        wire.reset();
        noise.clear();
        sender.send(new HelperMessage(kind, number, data));
        HelperChannel channel =
                receiver("Welcome\nno newline" + wire.toString(UTF_8).replace("\n", "\r\n"));

        assertThat(channel.receive()).usingRecursiveComparison().isEqualTo(new HelperMessage(kind, number, data));
        assertThat(channel.receive()).isNull();
        assertThat(noise).containsExactly("Welcome", "no newline");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30, 65_024, 65_025, 200_000})
    void afterTheHandshakeMessagesArriveButTheirDataIsHidden(int length) throws Exception {
        Pipe down = Pipe.open();
        Pipe up = Pipe.open();
        try (var helpersIn = Channels.newInputStream(down.source());
                var launchersOut = recorded(down);
                var launchersIn = Channels.newInputStream(up.source());
                var helpersOut = recorded(up)) {
            HelperChannel launcher = new HelperChannel(launchersIn, launchersOut, _ -> {});
            HelperChannel helper = new HelperChannel(helpersIn, helpersOut, _ -> {});
            FutureTask<HelperMessage> echo = new FutureTask<>(launcher::receive);
            Thread.startVirtualThread(echo);
            Thread.startVirtualThread(new FutureTask<>(() -> {
                helper.send(helper.receive());
                return true;
            }));
            byte[] data = new byte[length];
            new Random(length).nextBytes(data);
            HelperMessage message = new HelperMessage(HelperMessageKind.LAUNCH, 7, data);

            launcher.startEncrypting();
            launcher.send(message);

            assertThat(echo.get().data()).isEqualTo(data);
            String inTheClear = "LAUNCH 7 " + Base64.getEncoder().encodeToString(data) + "\n";
            assertThat(wire.toString(UTF_8))
                    .contains("LAUNCH 7 ")
                    .doesNotContain(inTheClear.substring(0, Math.min(40, inTheClear.length())));
        }
    }

    private OutputStream recorded(Pipe pipe) {
        return new FilterOutputStream(Channels.newOutputStream(pipe.sink())) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                wire.write(bytes, offset, length);
                out.write(bytes, offset, length);
            }
        };
    }

    @Test
    void garbledMessagesAreRefused() {
        for (String line : List.of("", "WHAT 0 ", "DONE x ", "DONE 0", "DONE 0 !!")) {
            assertThatThrownBy(receiver("@jshmem " + line + "\n")::receive).hasMessageContaining("garbled");
        }
    }

    @Property(tries = 50, seed = "3")
    void aLaunchKeepsEveryWord(@ForAll String text) {
        String word = text.replace('\0', ' ');
        Path output = Path.of("/out");
        UserProgram first = new UserProgram(List.of(Path.of("/a b.jar")), List.of(), "Main", List.of(word, "", word));
        UserProgram second = new UserProgram(List.of(), List.of(word), "Other", List.of());
        LaunchEncoding encoding = new LaunchEncoding(
                new NodeLaunch(
                        Path.of("/work dir"),
                        Map.of("spml", word),
                        Optional.of(new OutputFolder(output, Map.of("name", "file"))),
                        List.of(
                                new NodeLaunch.PeLaunch(
                                        3, first, List.of(), List.of("-Dx=" + word), Map.of("X", word, "Y", "")),
                                new NodeLaunch.PeLaunch(4, second, List.of(word), List.of(), Map.of()))),
                List.of("print"));

        assertThat(LaunchEncoding.decode(encoding.encode(), output)).isEqualTo(encoding);
    }

    @Test
    void aFolderArrivesWhole(@TempDir Path from, @TempDir Path to) throws IOException {
        Files.write(Files.createDirectory(from.resolve("sub")).resolve("big"), new byte[200_000]);
        Files.createFile(from.resolve("empty"));
        FileTransfer.send(sender, from, Path.of("x"), 200_000);

        HelperChannel channel = receiver(wire.toString(UTF_8));
        try (FileTransfer transfer = new FileTransfer(to)) {
            for (HelperMessage message = channel.receive(); message != null; message = channel.receive()) {
                transfer.receive(message);
            }
        }
        assertThat(to.resolve("x/sub/big")).hasSameBinaryContentAs(from.resolve("sub/big"));
        assertThat(to.resolve("x/empty")).isEmptyFile();
        assertThatThrownBy(() -> FileTransfer.send(sender, from, Path.of("x"), 199_999))
                .hasMessageContaining("over the limit");
    }

    @Test
    void aFileStaysInItsFolder(@TempDir Path folder) throws IOException {
        try (FileTransfer transfer = new FileTransfer(folder.resolve("in"))) {
            for (String name : List.of("../out", folder.resolve("out").toString())) {
                assertThatThrownBy(() -> transfer.receive(HelperMessage.of(HelperMessageKind.FILE, 0, name)))
                        .hasMessageContaining("leads out of");
            }
        }
        assertThat(folder).isEmptyDirectory();
    }
}
