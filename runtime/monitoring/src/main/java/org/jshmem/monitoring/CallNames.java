package org.jshmem.monitoring;

import java.util.Arrays;
import java.util.List;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.WaitKind;

/** What monitoring knows about each collective routine and each wait. */
final class CallNames {
    private static final List<String> CALL_NAMES =
            Arrays.stream(CollectiveCall.values()).map(CallNames::apiName).toList();

    private CallNames() {}

    /** The name of the method that the program called. */
    static String name(CollectiveCall call) {
        return CALL_NAMES.get(call.ordinal());
    }

    static String name(WaitKind wait) {
        return switch (wait) {
            case BARRIER -> "barrier";
            case COLLECTIVE -> "collective";
            case QUIET -> "quiet";
            case WAIT_UNTIL -> "waitUntil";
            case LOCK -> "lock";
            case MAILBOX -> "send";
        };
    }

    static WaitKind waitIn(CollectiveCall call) {
        return call == CollectiveCall.BARRIER || call == CollectiveCall.SYNC ? WaitKind.BARRIER : WaitKind.COLLECTIVE;
    }

    static CollectivePattern shape(CollectiveCall call) {
        return switch (call.blockingForm()) {
            case BROADCAST, BROADCAST_VALUE, BROADCAST_OBJECT, SCATTER -> CollectivePattern.ONE_TO_ALL;
            case GATHER, GATHER_OBJECT, REDUCE_TO -> CollectivePattern.ALL_TO_ONE;
            case BARRIER, SYNC, COLLECT, FCOLLECT, ALLTOALL, ALLTOALLS, ALLTOALLV -> CollectivePattern.ALL_TO_ALL;
            case REDUCE, REDUCE_VALUE, REDUCE_ARRAY, SUM, REDUCE_SCATTER, INSCAN, EXSCAN, EXSCAN_VALUE ->
                CollectivePattern.ALL_TO_ALL;
            case COLLECT_OBJECT, REDUCE_OBJECT, EXCHANGE, REDISTRIBUTE -> CollectivePattern.ALL_TO_ALL;
            default -> CollectivePattern.NONE;
        };
    }

    /** Whether a member's data goes only to those after it. */
    static boolean isScan(CollectiveCall call) {
        return call == CollectiveCall.INSCAN || call == CollectiveCall.EXSCAN || call == CollectiveCall.EXSCAN_VALUE;
    }

    /** REDUCE_SCATTER gives reduceScatter, and the forms on plain values share the name of the form on arrays. */
    private static String apiName(CollectiveCall call) {
        StringBuilder name = new StringBuilder();
        for (String word : ValueFormats.name(call)
                .replaceFirst("_(value|object|array)(?=_async$|$)", "")
                .split("_")) {
            name.append(name.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1));
        }
        return name.toString();
    }
}
