package org.jshmem.launcher.program;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;

/**
 * What every PE runs. It is checked here, so that a mistake is reported once and not by every PE.
 *
 * @param classPath absolute jars and folders, besides JSHMEM's own
 * @param jvmFlags what the program's manifest asks for
 */
public record UserProgram(List<Path> classPath, List<String> jvmFlags, String mainClass, List<String> arguments) {

    /** A class on the given path. */
    public static UserProgram ofClass(List<Path> classPath, String mainClass, List<String> arguments) {
        UserProgram program = new UserProgram(classPath, List.of(), mainClass.replace('/', '.'), arguments);
        if (classPath.stream().noneMatch(program::holdsMainClass)) {
            throw Fault.badInput("Cannot find the class " + mainClass + " on the class path " + join(classPath) + ". "
                    + adviceFor(mainClass));
        }
        if (classPath.stream().filter(UserProgram::loadsClasses).noneMatch(program::holdsMainClass)) {
            throw Fault.badInput("Java cannot load " + mainClass + " from " + join(classPath)
                    + ", because the name has a character beyond U+FFFF, such as an emoji. Rename the folder or jar.");
        }
        return program;
    }

    /** The JDK's class loader garbles the characters beyond U+FFFF, such as emoji, in a class path entry's name. */
    public static boolean loadsClasses(Path entry) {
        return entry.toAbsolutePath().toString().codePoints().allMatch(Character::isBmpCodePoint);
    }

    /** The main class of a jar, as {@code java -jar} would run it. */
    public static UserProgram ofJar(Path jar, List<String> arguments) {
        Attributes manifest = manifest(jar);
        String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw Fault.badInput("The jar " + jar + " has no Main-Class in its manifest. Name the class: -cp " + jar
                    + " com.example.Main");
        }
        // Spelt out, so that these jars too are carried to hosts that lack them.
        List<Path> classPath = new ArrayList<>(List.of(jar.toAbsolutePath()));
        for (String reference : words(manifest, "Class-Path")) {
            resolveManifestEntry(jar, reference).filter(Files::exists).ifPresent(classPath::add);
        }
        List<String> flags = new ArrayList<>();
        for (String key : List.of("Add-Opens", "Add-Exports")) {
            for (String name : words(manifest, key)) {
                flags.add("--" + key.toLowerCase(Locale.ROOT) + "=" + name + "=ALL-UNNAMED");
            }
        }
        return new UserProgram(classPath, flags, ofClass(classPath, mainClass.strip(), arguments).mainClass, arguments);
    }

    /** Reads a class path as {@code java} does: {@code dir/*} is that folder's jars, and what is absent is skipped. */
    public static List<Path> parseClassPath(String text) {
        List<Path> entries = new ArrayList<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath();
            if (path.endsWith("*")) {
                entries.addAll(jarsIn(path.resolveSibling("")));
            } else {
                entries.add(path);
            }
        }
        return entries;
    }

    public static String join(List<Path> classPath) {
        return String.join(
                File.pathSeparator, classPath.stream().map(Path::toString).toList());
    }

    /** The main class's file, relative to a class path entry. */
    private String mainClassFile() {
        return mainClass.replace('.', '/') + ".class";
    }

    public UserProgram withClassPath(List<Path> entries) {
        return new UserProgram(entries, jvmFlags, mainClass, arguments);
    }

    private boolean holdsMainClass(Path entry) {
        if (!Files.isRegularFile(entry)) {
            return Files.exists(entry.resolve(mainClassFile()));
        }
        try (JarFile jar = new JarFile(entry.toFile(), false)) {
            // A jar's manifest may name other jars; then the JVM has the last word.
            Manifest manifest = jar.getManifest();
            return jar.getEntry(mainClassFile()) != null
                    || (manifest != null && manifest.getMainAttributes().containsKey(Attributes.Name.CLASS_PATH));
        } catch (IOException e) {
            return false;
        }
    }

    private static String adviceFor(String name) {
        if (name.endsWith(".jar")) {
            return "To run a jar, write -jar " + name + ".";
        }
        if (Files.exists(Path.of(name + ".java"))) {
            return "To run the source file, write " + name + ".java.";
        }
        if (Sample.exists(name)) {
            return "To run the sample of that name, write --sample " + name + ".";
        }
        return "Give its full name, with its package, and the folder or jar that holds it after -cp.";
    }

    private static Attributes manifest(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw Fault.badInput("Cannot read the jar " + jar + ": there is no such file. Check the path.");
        }
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            return manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw Fault.badInput("Cannot read the jar " + jar + ": " + e.getMessage() + ". Build it again.");
        }
    }

    private static List<String> words(Attributes manifest, String key) {
        String value = manifest.getValue(key);
        return value == null || value.isBlank()
                ? List.of()
                : List.of(value.strip().split(" +"));
    }

    private static Optional<Path> resolveManifestEntry(Path jar, String reference) {
        try {
            URI uri = jar.toRealPath().toUri().resolve(reference);
            return "file".equals(uri.getScheme()) ? Optional.of(Path.of(uri)) : Optional.empty();
        } catch (IllegalArgumentException | IOException e) {
            return Optional.empty();
        }
    }

    private static List<Path> jarsIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            file.toString().endsWith(".jar") || file.toString().endsWith(".JAR"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }
}
