import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes each {@code *.java.tmpl} below a folder once per element type. It runs on whichever Java runs Maven, so it
 * keeps to Java 17.
 *
 * <p>In names and text, {@code $Type$} becomes {@code Long}, {@code $type$} {@code long}, {@code $TYPE$} {@code LONG},
 * {@code $Boxed$} the wrapper class and {@code $bytes$} the width. Lines between {@code //#if int long} and
 * {@code //#else} or {@code //#end} are kept for the named types only; these blocks nest. A template whose first line
 * is {@code //#only float double} is written for the named types only.
 */
public final class ExpandTemplates {
    private static final String SUFFIX = ".tmpl";

    private record Type(String name, String boxed, int bytes) {
        String fill(String text) {
            String lower = name.toLowerCase(Locale.ROOT);
            return text.replace("$Type$", name)
                    .replace("$type$", lower)
                    .replace("$TYPE$", name.toUpperCase(Locale.ROOT))
                    .replace("$Boxed$", boxed)
                    .replace("$bytes$", Integer.toString(bytes));
        }
    }

    private static final List<Type> TYPES = List.of(
            new Type("Byte", "Byte", 1),
            new Type("Short", "Short", 2),
            new Type("Int", "Integer", 4),
            new Type("Long", "Long", 8),
            new Type("Float", "Float", 4),
            new Type("Double", "Double", 8));

    public static void main(String[] args) throws IOException {
        Path from = Path.of(args[0]);
        Path to = Files.createDirectories(Path.of(args[1]));
        Set<Path> written = new HashSet<>();
        try (Stream<Path> files = Files.walk(from)) {
            for (Path template :
                    files.filter(f -> f.toString().endsWith(SUFFIX)).toList()) {
                String name = from.relativize(template).toString().replace(SUFFIX, "");
                List<String> first = List.of(Files.readAllLines(template).get(0).split(" +"));
                for (Type type : TYPES) {
                    if (!first.get(0).equals("//#only") || first.contains(type.fill("$type$"))) {
                        Path file = to.resolve(type.fill(name));
                        writeIfChanged(file, expand(template, type));
                        written.add(file);
                    }
                }
            }
        }
        // What came from a template that has gone would break the build of a checkout that has been updated.
        try (Stream<Path> files = Files.walk(to)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!written.contains(file)) {
                    Files.delete(file);
                }
            }
        }
    }

    private static String expand(Path template, Type type) throws IOException {
        StringBuilder out = new StringBuilder("// Generated from " + template.getFileName() + ": edit that file.\n");
        Deque<Boolean> blocks = new ArrayDeque<>();
        for (String line : Files.readAllLines(template)) {
            List<String> words = List.of(line.strip().split(" +"));
            switch (words.get(0)) {
                case "//#only" -> {}
                case "//#if" -> blocks.push(words.contains(type.fill("$type$")));
                case "//#else" -> blocks.push(!blocks.pop());
                case "//#end" -> blocks.pop();
                default -> out.append(blocks.contains(false) ? "" : type.fill(line) + "\n");
            }
        }
        if (!blocks.isEmpty()) {
            throw new IOException(template + " has an //#if with no //#end");
        }
        return out.toString();
    }

    // An untouched file keeps the compiler's incremental build valid.
    private static void writeIfChanged(Path file, String text) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }
}
