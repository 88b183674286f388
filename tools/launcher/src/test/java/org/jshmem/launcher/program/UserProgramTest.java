package org.jshmem.launcher.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserProgramTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private UserProgram compile(Path file) throws IOException {
        return new SourceCompiler(file, List.of()).compile(folder.resolve("classes"), false, List.of());
    }

    private Path jar(String name, Map<String, String> attributes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        attributes.forEach(manifest.getMainAttributes()::putValue);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(folder.resolve(name)), manifest)) {
            out.putNextEntry(new JarEntry("a/Main.class"));
        }
        return folder.resolve(name);
    }

    @Test
    void aSourceFileBringsTheFilesThatItUsesFromItsPackageTree() throws IOException {
        write("a/util/Help.java", "package a.util; public class Help {}");
        write("a/Broken.java", "not Java");
        Path file = write(
                "a/App.java", "package a; record First() {} public class Any { void main() { new a.util.Help(); } }");

        assertThat(compile(file).mainClass()).isEqualTo("a.Any");
        assertThat(folder.resolve("classes/a/util/Help.class")).exists();
    }

    @Test
    void aSourceFileMayHaveAByteOrderMarkAndWindowsLineEnds() throws IOException {
        String text = "void main() {\r\n  IO.println(\"é\");\r\n}\r\n";
        assertThat(compile(write("Marked.java", "\uFEFF" + text)).mainClass()).isEqualTo("Marked");
        assertThatThrownBy(() -> compile(Files.writeString(folder.resolve("Latin.java"), text, ISO_8859_1)))
                .hasMessageContainingAll("Latin.java", "Save it as UTF-8");
    }

    @Test
    void aFaultySourceFileIsRefusedWithTheCause() {
        assertThatThrownBy(() -> compile(write("Bad.java", "void main() {\n int x = y;\n}")))
                .hasMessageContainingAll("does not compile", "Bad.java:2", "cannot find symbol");
        assertThatThrownBy(() -> compile(write("Cut.java", "void main() {"))).hasMessageContaining("Cut.java:1");
        assertThatThrownBy(() -> compile(write("Lib.java", "class Lib {}"))).hasMessageContaining("no main method");
        assertThatThrownBy(() -> compile(write("Empty.java", ""))).hasMessageContaining("no main method");
        assertThatThrownBy(() -> compile(folder.resolve("Gone.java"))).hasMessageContaining("no such file");
    }

    @Test
    void aJarBringsWhatItsManifestNames() throws IOException {
        Path library = jar("my lib.jar", Map.of());
        Path app = jar(
                "app.jar",
                Map.of(
                        "Main-Class",
                        "a.Main",
                        "Class-Path",
                        "my%20lib.jar gone.jar",
                        "Add-Opens",
                        "java.base/java.io"));

        assertThat(UserProgram.ofJar(app, List.of("x")))
                .isEqualTo(new UserProgram(
                        List.of(app, library.toRealPath()),
                        List.of("--add-opens=java.base/java.io=ALL-UNNAMED"),
                        "a.Main",
                        List.of("x")));
    }

    @Test
    void aFaultyJarOrClassIsRefusedWithTheCause() {
        assertThatThrownBy(() -> UserProgram.ofJar(jar("lib.jar", Map.of()), List.of()))
                .hasMessageContaining("no Main-Class");
        assertThatThrownBy(() -> UserProgram.ofJar(jar("odd.jar", Map.of("Main-Class", "b.Main")), List.of()))
                .hasMessageContaining("Cannot find the class b.Main");
        assertThatThrownBy(() -> UserProgram.ofJar(write("text.jar", "text"), List.of()))
                .hasMessageContaining("Cannot read the jar");
        assertThatThrownBy(() -> UserProgram.ofClass(List.of(folder), "app.jar", List.of()))
                .hasMessageContaining("write -jar app.jar");
    }

    @Test
    void aStarInAClassPathMeansTheFoldersJars() throws IOException {
        Path jar = jar("a.jar", Map.of());
        write("notes.txt", "");
        assertThat(UserProgram.parseClassPath(folder + "/*:" + folder)).containsExactly(jar, folder);
    }
}
