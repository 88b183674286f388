package org.jshmem.junit;

import java.lang.management.ManagementFactory;

/** Tells a job that is stopped at a breakpoint from one that hangs. */
final class DebuggerDetection {
    private DebuggerDetection() {}

    static boolean isAttached() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(flag -> flag.startsWith("-agentlib:jdwp") || flag.startsWith("-Xrunjdwp"));
    }
}
