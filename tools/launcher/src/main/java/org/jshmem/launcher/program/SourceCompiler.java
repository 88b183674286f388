package org.jshmem.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/** Compiles a source file once for all PEs, with the files beside it that it uses, as {@code java App.java} would. */
public final class SourceCompiler {
    private static final int MAX_BYTES = 16 << 20;

    private final Path file;
    private final List<Path> classPath;
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    private final StringWriter messages = new StringWriter();
    private final JavaFileObject source;

    /** Reads the file as UTF-8. */
    public SourceCompiler(Path file, List<Path> classPath) {
        this.file = file;
        this.classPath = classPath;
        this.source = new SourceFile(file, TextFile.readVerbatim(file, "source file", MAX_BYTES));
    }

    /**
     * Compiles into the folder {@code classes}.
     *
     * @throws Fault with the compiler's messages
     */
    public UserProgram compile(Path classes, boolean preview, List<String> arguments) throws IOException {
        CompilationUnitTree outline = task(List.of()).parse().iterator().next();
        String prefix = outline.getPackageName() == null ? "" : outline.getPackageName() + ".";
        List<String> declared = outline.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(type -> prefix + ((ClassTree) type).getSimpleName())
                .toList();
        messages.getBuffer().setLength(0);

        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xlint:none", "-Xprefer:source"));
        options.addAll(VectorModule.flags());
        // As paths, since options would split a name at a colon.
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectories(classes)));
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, Installation.classPathWith(classPath));
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(prefix, classes)));
        if (preview) {
            options.addAll(List.of(
                    "--enable-preview", "-source", "" + Runtime.version().feature()));
        }
        JavacTask task = task(options);
        List<String> runnable = watchForMainMethods(task);
        if (!task.call()) {
            throw Fault.badInput(
                    file + " does not compile:\n" + messages.toString().stripTrailing());
        }
        String mainClass = declared.stream()
                .filter(runnable::contains)
                .findFirst()
                .orElseThrow(() -> Fault.badInput(file + " has no main method. Add one, such as: void main() { ... }"));
        List<Path> entries =
                Stream.concat(Stream.of(classes), classPath.stream()).toList();
        return new UserProgram(entries, List.of(), mainClass, arguments);
    }

    private JavacTask task(List<String> options) {
        return (JavacTask) compiler.getTask(messages, files, null, options, null, List.of(source));
    }

    /** A list that fills, as the task runs, with the classes that declare or inherit a main method. */
    private static List<String> watchForMainMethods(JavacTask task) {
        List<String> names = new ArrayList<>();
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                TypeElement type = event.getTypeElement();
                if (event.getKind() == TaskEvent.Kind.ANALYZE
                        && type != null
                        && ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                                .anyMatch(method -> method.getSimpleName().contentEquals("main"))) {
                    names.add(type.getQualifiedName().toString());
                }
            }
        });
        return names;
    }

    /** The top of the package tree that the file lies in. A file copied out of its tree stands alone. */
    private Path sourceRoot(String packagePrefix, Path noSources) {
        Path folder = file.toAbsolutePath().normalize().getParent();
        for (String name : List.of(packagePrefix.split("\\.")).reversed()) {
            if (!name.isEmpty()) {
                folder = folder != null && folder.endsWith(name) ? folder.getParent() : null;
            }
        }
        return folder == null || Files.exists(folder.resolve("module-info.java")) ? noSources : folder;
    }

    /** Text whose public class may have any name. */
    private static final class SourceFile extends SimpleJavaFileObject {
        private final Path file;
        private final String text;

        SourceFile(Path file, String text) {
            super(file.toUri(), Kind.SOURCE);
            this.file = file;
            this.text = text;
        }

        @Override
        public String getName() {
            return file.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }
}
