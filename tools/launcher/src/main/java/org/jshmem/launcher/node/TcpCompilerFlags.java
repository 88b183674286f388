package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;

/**
 * The JIT's flags for the TCP transport, which name no other code and so can go to every job. Left alone, the optimising
 * compiler works for seconds on code that waits for the network anyway. It takes a CPU from a spinning PE meanwhile, and
 * every peer of that PE waits too.
 */
final class TcpCompilerFlags {
    private static final String PACKAGE = "org.jshmem.transport.tcp.";

    /** These would otherwise be compiled anew into each of their callers. */
    private static final List<String> NOT_INLINED = List.of(
            "TcpEndpoint::*",
            "PeerConnection::*",
            "ConnectionPoller::*",
            "ProgressAgent::*",
            "FrameReceiver::take*",
            "FrameReceiver::touchTargets",
            "NativeSocketIo::read",
            "NativeSocketIo::write*");

    /** Most of these run once for each element or small operation. For the rest, the quick compiler suffices. */
    private static final List<String> OPTIMISED = List.of(
            "TcpEndpoint::store",
            "TcpEndpoint::update",
            "TcpEndpoint::post",
            "PeerConnection::tryPost",
            "PeerConnection::tryIndexed",
            "FrameSender::tryAppendValues",
            "FrameReceiver::takeStores",
            "FrameReceiver::takeUpdates",
            "FrameReceiver::touchTargets",
            "FrameReceiver::*Indexed",
            "FrameReceiver::elements",
            "NativeSocketIo::*");

    /** A limit of one node makes the optimising compiler give up at once. The other is its usual limit. */
    private static final int NO_NODES = 1;

    private static final int ALL_NODES = 80_000;

    private TcpCompilerFlags() {}

    /** None, if the user steers the JIT. */
    static List<String> flags(JvmOptions chosen) {
        if (chosen.steersTheJit()) {
            return List.of();
        }
        List<String> flags = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
        NOT_INLINED.forEach(methods -> flags.add(command("dontinline", methods)));
        // All methods soon leave the code that gathers profiles, which is the slowest compiled form.
        flags.add(command("CompileThresholdScaling", "*::*,0.03"));
        flags.add(command("MaxNodeLimit", "*::*," + NO_NODES));
        // The last match counts.
        OPTIMISED.forEach(methods -> flags.add(command("MaxNodeLimit", methods + "," + ALL_NODES)));
        return flags;
    }

    private static String command(String option, String methodsAndValue) {
        return "-XX:CompileCommand=" + option + "," + PACKAGE + methodsAndValue;
    }
}
