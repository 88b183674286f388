package org.jshmem.launcher.remote;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * A text that is equal on two hosts when a class path entry gives a program the same classes and resources on both. In a
 * folder that holds the job's working folder only classes count, since it may be a whole home, with results that change.
 */
final class ClassPathFingerprint extends SimpleFileVisitor<Path> {
    static final int MAX_FILES = 100_000;
    static final String TOO_MANY_FILES = "too many files";

    private final Path root;
    private final boolean classesOnly;
    private int files;
    private long sum;

    private ClassPathFingerprint(Path root, boolean classesOnly) {
        this.root = root;
        this.classesOnly = classesOnly;
    }

    static String of(Path entry, Path workingFolder) throws IOException {
        var visitor = new ClassPathFingerprint(entry, workingFolder.normalize().startsWith(entry.normalize()));
        Files.walkFileTree(entry, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
        return visitor.files > MAX_FILES ? TOO_MANY_FILES : Long.toHexString(visitor.sum);
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        boolean mayBePackage = root.relativize(folder)
                .toString()
                .codePoints()
                .allMatch(letter -> letter == '/' || Character.isJavaIdentifierPart(letter));
        return classesOnly && !mayBePackage ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (attributes.isRegularFile() && (!classesOnly || file.toString().endsWith(".class"))) {
            add(file, attributes.size());
        }
        return ++files > MAX_FILES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
    }

    /** What is absent or locked, or is a loop of links, gives a program nothing either. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException cause) {
        return FileVisitResult.CONTINUE;
    }

    /** A sum, since hosts list a folder in different orders. */
    private void add(Path file, long size) {
        try (var in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            sum += (2L * root.relativize(file).toString().hashCode() + 1)
                    * (size << 32 ^ in.getChecksum().getValue());
        } catch (IOException _) {
            // A program cannot read it either.
        }
    }
}
