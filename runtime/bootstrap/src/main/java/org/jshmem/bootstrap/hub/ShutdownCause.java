package org.jshmem.bootstrap.hub;

import java.util.Map;
import org.jshmem.bootstrap.job.JobEnding;

/**
 * Why a JVM is shutting down, as its threads' stacks tell a shutdown hook.
 *
 * @param description what the PE did, to follow its name
 */
record ShutdownCause(String description, ExitStatus status) {
    /** What is known of the exit status, which a hook cannot read. */
    enum ExitStatus {
        /** The main method ended, which usually gives 0. */
        DEFAULT,
        /** The program gave it to System.exit, so it may be 0. */
        CHOSEN,
        /** It is a signal's, or the ending's own. */
        SOUND
    }

    static ShutdownCause of(Map<Thread, StackTraceElement[]> stacks) {
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            StackTraceElement[] stack = entry.getValue();
            // Only the thread that runs the hooks counts: any that called exit after it is blocked for good.
            for (int i = 1; i < stack.length; i++) {
                if (isShutdown(stack[i - 1], "runHooks")) {
                    return isShutdown(stack[i], "exit")
                            ? exit(entry.getKey().getName(), stack, i)
                            : new ShutdownCause("ended its main method without calling finish()", ExitStatus.DEFAULT);
                }
            }
        }
        // Virtual threads are not listed.
        return new ShutdownCause("called System.exit without calling finish()", ExitStatus.CHOSEN);
    }

    private static ShutdownCause exit(String thread, StackTraceElement[] stack, int from) {
        if (thread.startsWith("SIG") && thread.endsWith(" handler")) {
            return new ShutdownCause("was ended by " + thread.substring(0, thread.indexOf(' ')), ExitStatus.SOUND);
        }
        int caller = from;
        while (caller < stack.length - 1 && stack[caller].getClassName().startsWith("java.lang.")) {
            caller++;
        }
        StackTraceElement call = stack[caller];
        // Its own toString may begin with the class loader's name.
        String where = call.getClassName() + "." + call.getMethodName() + "(" + call.getFileName() + ":"
                + call.getLineNumber() + ")";
        return new ShutdownCause(
                "called System.exit at " + where + " without calling finish()",
                call.getClassName().equals(JobEnding.class.getName()) ? ExitStatus.SOUND : ExitStatus.CHOSEN);
    }

    private static boolean isShutdown(StackTraceElement frame, String method) {
        return frame.getClassName().equals("java.lang.Shutdown")
                && frame.getMethodName().equals(method);
    }
}
