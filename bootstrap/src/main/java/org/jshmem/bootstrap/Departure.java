package org.jshmem.bootstrap;

import java.util.Map;

/**
 * Why a JVM is shutting down, as its threads' stacks tell a shutdown hook.
 *
 * @param description what the PE did, to follow its name
 * @param statusChosen whether System.exit or a signal gave the JVM its exit status
 */
record Departure(String description, boolean statusChosen) {
    static Departure of(Map<Thread, StackTraceElement[]> stacks) {
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            StackTraceElement[] stack = entry.getValue();
            for (int i = 0; i < stack.length; i++) {
                if (is(stack[i], "java.lang.Shutdown", "shutdown")) {
                    return new Departure("ended its main method without calling finish()", false);
                }
                if (is(stack[i], "java.lang.Shutdown", "exit")) {
                    return exit(entry.getKey().getName(), stack, i);
                }
            }
        }
        // Virtual threads are not listed.
        return new Departure("called System.exit without calling finish()", true);
    }

    private static Departure exit(String thread, StackTraceElement[] stack, int from) {
        if (thread.startsWith("SIG") && thread.endsWith(" handler")) {
            return new Departure("was ended by " + thread.substring(0, thread.indexOf(' ')), true);
        }
        int caller = from;
        while (caller < stack.length - 1 && stack[caller].getClassName().startsWith("java.lang.")) {
            caller++;
        }
        StackTraceElement call = stack[caller];
        // Its own toString may begin with the class loader's name.
        String where = call.getClassName() + "." + call.getMethodName() + "(" + call.getFileName() + ":"
                + call.getLineNumber() + ")";
        return new Departure("called System.exit at " + where + " without calling finish()", true);
    }

    private static boolean is(StackTraceElement frame, String type, String method) {
        return frame.getClassName().equals(type) && frame.getMethodName().equals(method);
    }
}
