package org.jshmem.mca.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells which standard streams lead to a terminal. {@link System#console} can say so only of stdin and stdout together. */
public final class Terminal {
    /**
     * Starts a line of status, which has no end of line and takes the place of the one before. It erases twice, so that
     * the launcher can tell it from a program's own.
     */
    public static final String ERASE_LINE = "\r\033[K\033[K";

    /** The launcher sets it to {@code true} for its PEs if it shows their stderr on a terminal. */
    public static final String VARIABLE = "JSHMEM_JOB_TERMINAL";

    private Terminal() {}

    public static boolean feedsInput() {
        return isTerminal(0);
    }

    /** Whether stderr leads to a terminal, directly or through the launcher. */
    public static boolean showsErrors() {
        return Boolean.parseBoolean(System.getenv(VARIABLE)) || isTerminal(2);
    }

    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException _) {
            return false;
        }
    }
}
