package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The JIT's flags in a job that uses TCP. Left alone, the optimising compiler works for seconds on code that waits for
 * the network anyway. It takes a CPU from a spinning PE meanwhile, and every peer of that PE waits too.
 */
final class TcpCompilerFlags {
    /** These would otherwise be compiled anew into each of their callers. */
    private static final List<String> NOT_INLINED = List.of(
            "org.jshmem.collectives.CollectiveGroup::*",
            "org.jshmem.spml.Waiter::pace",
            "org.jshmem.transport.tcp.TcpEndpoint::*",
            "org.jshmem.transport.tcp.PeerConnection::*",
            "org.jshmem.transport.tcp.ConnectionPoller::*",
            "org.jshmem.transport.tcp.ProgressAgent::*",
            "org.jshmem.transport.tcp.FrameReceiver::*",
            "sun.nio.ch.SocketChannelImpl::read",
            "sun.nio.ch.SocketChannelImpl::write",
            "sun.nio.ch.SelectorImpl::lockAndDoSelect");

    /** These soon leave the code that gathers profiles, which is the slowest compiled form. */
    private static final List<String> COMPILED_EARLY = List.of(
            "org.jshmem.collectives.*::*", "org.jshmem.spml.*::*", "org.jshmem.transport.tcp.*::*", "sun.nio.ch.*::*");

    /** The quick compiler suffices beside a system call. A limit of one node makes the other give up at once. */
    private static final List<String> NOT_OPTIMISED = List.of(
            "org.jshmem.collectives.CollectiveGroup::*",
            "org.jshmem.collectives.algorithms.*::*",
            "org.jshmem.collectives.diagnosis.*::*",
            "org.jshmem.collectives.messaging.*::*",
            "org.jshmem.collectives.requests.*::*",
            "org.jshmem.collectives.rules.*::*",
            "sun.nio.ch.*::*");

    /** Other methods must have run longer before they are worth a PE's CPU. A loop gets there within a millisecond. */
    private static final List<String> THRESHOLDS =
            List.of("-XX:Tier4InvocationThreshold=40000", "-XX:Tier4CompileThreshold=60000");

    private TcpCompilerFlags() {}

    /** Whether a job with these settings, which are those that the user gave, is likely to use TCP. */
    static boolean usesTcp(int pesInJob, int pesOnHost, Map<String, String> settings) {
        String transports = settings.getOrDefault("spml", "").strip();
        boolean sharesMemory = transports.isEmpty() || transports.contains("shm") != transports.startsWith("^");
        return pesOnHost < pesInJob
                || !sharesMemory
                || !settings.getOrDefault("spml_shm_group_size", "0").equals("0");
    }

    /** None, if the user steers the JIT. */
    static List<String> flags(JvmOptions chosen) {
        if (chosen.steersTheJit()) {
            return List.of();
        }
        List<String> flags = new ArrayList<>(THRESHOLDS);
        flags.add("-XX:CompileCommand=quiet");
        NOT_INLINED.forEach(methods -> flags.add("-XX:CompileCommand=dontinline," + methods));
        COMPILED_EARLY.forEach(methods -> flags.add("-XX:CompileCommand=CompileThresholdScaling," + methods + ",0.03"));
        NOT_OPTIMISED.forEach(methods -> flags.add("-XX:CompileCommand=MaxNodeLimit," + methods + ",1"));
        return flags;
    }
}
