package org.jshmem.bootstrap.pmi;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Opens a socket that the starter left to this process by number.
 *
 * <p>Java has no public way to do so: sockets cannot be opened through /proc/self/fd, and calling libc prints a warning
 * unless the user adds a JVM flag. The jdk.unsupported module exports a factory that reaches FileDescriptor's own
 * constructor with neither. It is called by reflection because javac's warning about it cannot be turned off.
 */
final class InheritedDescriptor {
    private InheritedDescriptor() {}

    static FileDescriptor socket(int number) throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        Path link = descriptors.resolve(Integer.toString(number));
        // A child of the started process inherits the variable without the socket, and the number may be a jar's.
        if (Files.isDirectory(descriptors)
                && !(Files.isSymbolicLink(link)
                        && Files.readSymbolicLink(link).toString().startsWith("socket:"))) {
            throw new IOException("descriptor " + number + " is not a socket");
        }
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            Constructor<?> constructor =
                    (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                            .invoke(
                                    factory.getMethod("getReflectionFactory").invoke(null),
                                    FileDescriptor.class,
                                    FileDescriptor.class.getDeclaredConstructor(int.class));
            return (FileDescriptor) constructor.newInstance(number);
        } catch (ReflectiveOperationException e) {
            throw new IOException("this JDK cannot open an inherited descriptor (" + e + ")", e);
        }
    }
}
