package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.OutputFolder;
import org.jshmem.launcher.program.UserProgram;

/**
 * A launch on its way to a helper. On the wire it is a row of words, each ended by a NUL, which no argument, variable
 * or path can hold; a list is its length and then its items.
 *
 * @param fingerprints one for each entry of {@link NodeLaunch#classPathEntries}
 */
record LaunchEncoding(NodeLaunch launch, List<String> fingerprints) {
    byte[] encode() {
        Writer out = new Writer();
        out.list(fingerprints);
        List<UserProgram> programs = launch.programs();
        out.word(programs.size());
        for (UserProgram program : programs) {
            out.list(program.classPath());
            out.list(program.jvmFlags());
            out.word(program.mainClass());
            out.list(program.arguments());
        }
        out.word(launch.directory());
        out.map(launch.settings());
        out.map(launch.output().map(OutputFolder::fileSettings).orElse(Map.of()));
        for (NodeLaunch.PeLaunch pe : launch.pes()) {
            out.word(pe.rank());
            out.word(programs.indexOf(pe.program()));
            out.list(pe.prefix());
            out.list(pe.jvmFlags());
            out.map(pe.environment());
        }
        return out.text.toString().getBytes(UTF_8);
    }

    /**
     * Reads a launch whose output, if it has any, goes to the given folder.
     *
     * @throws IllegalArgumentException or IndexOutOfBoundsException or NoSuchElementException when it is garbled
     */
    static LaunchEncoding decode(byte[] data, Path outputFolder) throws NoSuchElementException {
        List<String> words = List.of(new String(data, UTF_8).split("\0", -1));
        Reader in = new Reader(words.subList(0, words.size() - 1).iterator());
        List<String> fingerprints = in.list();
        List<UserProgram> programs = new ArrayList<>();
        for (int left = in.number(); left > 0; left--) {
            programs.add(new UserProgram(in.list().stream().map(Path::of).toList(), in.list(), in.word(), in.list()));
        }
        Path directory = Path.of(in.word());
        Map<String, String> settings = in.map();
        Optional<OutputFolder> output =
                Optional.of(in.map()).filter(map -> !map.isEmpty()).map(map -> new OutputFolder(outputFolder, map));
        List<NodeLaunch.PeLaunch> pes = new ArrayList<>();
        while (in.words.hasNext()) {
            pes.add(new NodeLaunch.PeLaunch(in.number(), programs.get(in.number()), in.list(), in.list(), in.map()));
        }
        return new LaunchEncoding(new NodeLaunch(directory, settings, output, pes), fingerprints);
    }

    private static final class Writer {
        private final StringBuilder text = new StringBuilder();

        void word(Object value) {
            text.append(value).append('\0');
        }

        void list(List<?> values) {
            word(values.size());
            values.forEach(this::word);
        }

        void map(Map<String, String> values) {
            word(values.size());
            values.forEach((name, value) -> {
                word(name);
                word(value);
            });
        }
    }

    private record Reader(Iterator<String> words) {
        String word() {
            return words.next();
        }

        int number() {
            return Integer.parseInt(word());
        }

        List<String> list() {
            List<String> values = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                values.add(word());
            }
            return values;
        }

        Map<String, String> map() {
            Map<String, String> values = new LinkedHashMap<>();
            for (int left = number(); left > 0; left--) {
                values.put(word(), word());
            }
            return values;
        }
    }
}
