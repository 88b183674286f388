package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;

/**
 * The JIT's flags for the TCP transport and its frames, which name no other code and so can go to every job. Left alone, the optimising
 * compiler works for seconds on code that waits for the network anyway. It takes a CPU from a spinning PE meanwhile, and
 * every peer of that PE waits too.
 */
final class TcpCompilerFlags {
    private static final String FRAMES = "org.jshmem.frames.";
    private static final String TCP = "org.jshmem.transport.tcp.";

    /** These would otherwise be compiled anew into each of their callers. */
    private static final List<String> NOT_INLINED = List.of(
            FRAMES + "FrameEndpoint::*",
            FRAMES + "PeerConnection::*",
            FRAMES + "ConnectionSet::*",
            TCP + "ConnectionPoller::*",
            TCP + "SelectorWork::*",
            FRAMES + "ProgressAgent::*",
            FRAMES + "FrameReceiver::take*",
            FRAMES + "FrameReceiver::touchTargets",
            TCP + "NativeSocketIo::read",
            TCP + "NativeSocketIo::write*");

    /** Most of these run once for each element or small operation. For the rest, the quick compiler suffices. */
    private static final List<String> OPTIMISED = List.of(
            FRAMES + "FrameEndpoint::store",
            FRAMES + "FrameEndpoint::update",
            FRAMES + "FrameEndpoint::post",
            FRAMES + "PeerConnection::tryPost",
            FRAMES + "PeerConnection::tryIndexed",
            FRAMES + "FrameSender::tryAppendValues",
            FRAMES + "FrameReceiver::takeStores",
            FRAMES + "FrameReceiver::takeUpdates",
            FRAMES + "FrameReceiver::touchTargets",
            FRAMES + "FrameReceiver::*Indexed",
            FRAMES + "FrameReceiver::elements",
            TCP + "NativeSocketIo::*");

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
        for (String methods : List.of(FRAMES + "*::*", TCP + "*::*")) {
            // All methods soon leave the code that gathers profiles, which is the slowest compiled form.
            flags.add(command("CompileThresholdScaling", methods + ",0.03"));
            flags.add(command("MaxNodeLimit", methods + "," + NO_NODES));
        }
        // The last match counts.
        OPTIMISED.forEach(methods -> flags.add(command("MaxNodeLimit", methods + "," + ALL_NODES)));
        return flags;
    }

    private static String command(String option, String methodsAndValue) {
        return "-XX:CompileCommand=" + option + "," + methodsAndValue;
    }
}
