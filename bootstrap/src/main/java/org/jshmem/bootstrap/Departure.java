package org.jshmem.bootstrap;

import java.util.Map;

/**
 * Why a JVM is shutting down, as its threads' stacks tell a shutdown hook.
 *
 * @param description what the PE did, to follow its name
 */
record Departure(String description, Status status) {
    /** What is known of the exit status, which a hook cannot read. */
    enum Status {
        /** The main method ended, which usually gives 0. */
        DEFAULT,
        /** The program gave it to System.exit, so it may be 0. */
        CHOSEN,
        /** It is a signal's, or the ending's own. */
        SOUND
    }

    static Departure of(Map<Thread, StackTraceElement[]> stacks) {
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            StackTraceElement[] stack = entry.getValue();
            // Only the thread that runs the hooks counts: any that called exit after it is blocked for good.
            for (int i = 1; i < stack.length; i++) {
                if (isShutdown(stack[i - 1], "runHooks")) {
                    return isShutdown(stack[i], "exit")
                            ? exit(entry.getKey().getName(), stack, i)
                            : new Departure("ended its main method without calling finish()", Status.DEFAULT);
                }
            }
        }
        // Virtual threads are not listed.
        return new Departure("called System.exit without calling finish()", Status.CHOSEN);
    }

    private static Departure exit(String thread, StackTraceElement[] stack, int from) {
        if (thread.startsWith("SIG") && thread.endsWith(" handler")) {
            return new Departure("was ended by " + thread.substring(0, thread.indexOf(' ')), Status.SOUND);
        }
        int caller = from;
        while (caller < stack.length - 1 && stack[caller].getClassName().startsWith("java.lang.")) {
            caller++;
        }
        StackTraceElement call = stack[caller];
        // Its own toString may begin with the class loader's name.
        String where = call.getClassName() + "." + call.getMethodName() + "(" + call.getFileName() + ":"
                + call.getLineNumber() + ")";
        return new Departure(
                "called System.exit at " + where + " without calling finish()",
                call.getClassName().equals(Ending.class.getName()) ? Status.SOUND : Status.CHOSEN);
    }

    private static boolean isShutdown(StackTraceElement frame, String method) {
        return frame.getClassName().equals("java.lang.Shutdown")
                && frame.getMethodName().equals(method);
    }
}
