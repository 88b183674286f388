package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The JIT's flags in a job that uses TCP. Left alone, the optimising compiler works for seconds on code that waits for
 * the network anyway. It takes a CPU from a spinning PE meanwhile, and every peer of that PE waits too.
 */
final class TcpCompilerFlags {
    private static final String COLLECTIVES = "org.jshmem.collectives.";
    private static final String SPML = "org.jshmem.spml.";
    private static final String TCP = "org.jshmem.transport.tcp.";

    /** These would otherwise be compiled anew into each of their callers. */
    private static final List<String> NOT_INLINED = List.of(
            COLLECTIVES + "CollectiveGroup::*",
            COLLECTIVES + "messaging.GroupMessenger::*",
            COLLECTIVES + "kernels.*::read",
            COLLECTIVES + "kernels.*::store",
            COLLECTIVES + "kernels.*::fold",
            SPML + "LocalBuffers::copy",
            SPML + "LocalBuffers::read",
            SPML + "LocalBuffers::write",
            TCP + "TcpEndpoint::*",
            TCP + "PeerConnection::*",
            TCP + "ConnectionPoller::*",
            TCP + "ProgressAgent::*",
            TCP + "FrameReceiver::take*",
            TCP + "FrameReceiver::touchTargets",
            TCP + "NativeSocketIo::read",
            TCP + "NativeSocketIo::write*",
            "sun.nio.ch.SocketChannelImpl::read",
            "sun.nio.ch.SocketChannelImpl::write");

    /** These soon leave the code that gathers profiles, which is the slowest compiled form. */
    private static final List<String> COMPILED_EARLY =
            List.of(COLLECTIVES + "*::*", SPML + "*::*", TCP + "*::*", "sun.nio.ch.*::*");

    /** Copies are slow to compile, and one of a large block is as fast without. */
    private static final String COMPILED_LATE = SPML + "LocalBuffers::*";

    /** The quick compiler suffices beside a system call, and its code is never thrown away when the traffic changes. */
    private static final List<String> NOT_OPTIMISED =
            List.of(COLLECTIVES + "*::*", SPML + "Waiter::*", TCP + "*::*", "sun.nio.ch.*::*");

    /** The exceptions to that list, most of which run once for each element or small operation. */
    private static final List<String> OPTIMISED = List.of(
            COLLECTIVES + "kernels.*::*",
            TCP + "TcpEndpoint::store",
            TCP + "TcpEndpoint::update",
            TCP + "TcpEndpoint::post",
            TCP + "PeerConnection::tryPost",
            TCP + "PeerConnection::tryIndexed",
            TCP + "FrameSender::tryAppendValues",
            TCP + "FrameReceiver::takeStores",
            TCP + "FrameReceiver::takeUpdates",
            TCP + "FrameReceiver::touchTargets",
            TCP + "FrameReceiver::*Indexed",
            TCP + "FrameReceiver::elements",
            TCP + "NativeSocketIo::*");

    /** A limit of one node makes the optimising compiler give up at once. The other is its usual limit. */
    private static final int NO_NODES = 1;

    private static final int ALL_NODES = 80_000;

    /**
     * Other methods must have been called more often before they are worth a PE's CPU. The second threshold stays below
     * that for running loops, so that a short loop is compiled once, with its method.
     */
    private static final List<String> THRESHOLDS =
            List.of("-XX:Tier4InvocationThreshold=20000", "-XX:Tier4CompileThreshold=20000");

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
        flags.add("-XX:CompileCommand=CompileThresholdScaling," + COMPILED_LATE + ",5.0");
        NOT_OPTIMISED.forEach(methods -> flags.add("-XX:CompileCommand=MaxNodeLimit," + methods + "," + NO_NODES));
        // The last match counts.
        OPTIMISED.forEach(methods -> flags.add("-XX:CompileCommand=MaxNodeLimit," + methods + "," + ALL_NODES));
        flags.add("-XX:CompileCommand=MaxNodeLimit," + COLLECTIVES + "kernels.CurrentReduction::*," + NO_NODES);
        return flags;
    }
}
