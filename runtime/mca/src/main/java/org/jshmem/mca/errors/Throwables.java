package org.jshmem.mca.errors;

/** For exceptions of the program's that the library holds for a while. */
public final class Throwables {
    private Throwables() {}

    /** Throws it as it is, even if it is checked, as another JVM language's may be. */
    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException rethrow(Throwable thrown) throws E {
        throw (E) thrown;
    }

    /** Its class, its message, and where it was thrown. */
    public static String headline(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        return thrown + (trace.length == 0 ? "" : " (at " + trace[0] + ")");
    }
}
