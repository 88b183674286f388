package org.jshmem.mca.jvm;

/** The arguments that this JVM's main method was given. They may hold secrets, so store only a hash of them. */
public final class MainArguments {
    private MainArguments() {}

    /** Joins them with spaces. The text is the same under {@code jshmem run}, {@code java App} and {@code java App.java}. */
    public static String text() {
        // The main class or jar comes first. For a source file that is the JDK's launcher, and the file follows.
        return System.getProperty("sun.java.command", "").replaceFirst("^(jdk\\.compiler/\\S+ )?\\S* ?", "");
    }
}
