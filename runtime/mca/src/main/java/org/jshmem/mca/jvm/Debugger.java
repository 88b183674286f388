package org.jshmem.mca.jvm;

import java.lang.management.ManagementFactory;

/** Whether this JVM may stop at a breakpoint. The first use takes some milliseconds. */
public final class Debugger {
    private static final boolean ATTACHED = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(flag -> flag.startsWith("-agentlib:jdwp") || flag.startsWith("-Xrunjdwp"));

    private Debugger() {}

    public static boolean isAttached() {
        return ATTACHED;
    }
}
