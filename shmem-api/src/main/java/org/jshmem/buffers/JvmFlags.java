package org.jshmem.buffers;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Finds a missing flag before a library does, which would fail in a class initializer and for good. */
final class JvmFlags {
    private JvmFlags() {}

    static boolean canUse(Class<?> library, String jdkPackage) {
        return Object.class.getModule().isExported(jdkPackage, library.getModule());
    }

    static String opens(Class<?> library, String... jdkPackages) {
        String module = library.getModule().isNamed() ? library.getModule().getName() : "ALL-UNNAMED";
        return Arrays.stream(jdkPackages)
                .map(name -> "--add-opens java.base/" + name + "=" + module)
                .collect(Collectors.joining(" "));
    }

    static IllegalStateException missing(String method, String flags) {
        return new IllegalStateException(method + " needs access that this JVM was not given. Start the program with"
                + " 'jshmem run', or add to its java command:\n" + flags);
    }
}
