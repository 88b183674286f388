package org.jshmem.monitoring;

import java.util.Arrays;
import java.util.List;
import org.jshmem.collectives.Call;
import org.jshmem.mca.Values;
import org.jshmem.monitoring.profile.Shape;
import org.jshmem.monitoring.profile.Wait;

/** What monitoring knows about each collective routine and each wait. */
final class Routines {
    private static final List<String> CALL_NAMES =
            Arrays.stream(Call.values()).map(Routines::apiName).toList();

    private Routines() {}

    /** The name of the method that the program called. */
    static String name(Call call) {
        return CALL_NAMES.get(call.ordinal());
    }

    static String name(Wait wait) {
        return switch (wait) {
            case BARRIER -> "barrier";
            case COLLECTIVE -> "collective";
            case QUIET -> "quiet";
            case WAIT_UNTIL -> "waitUntil";
            case LOCK -> "lock";
        };
    }

    static Wait waitIn(Call call) {
        return call == Call.BARRIER || call == Call.SYNC ? Wait.BARRIER : Wait.COLLECTIVE;
    }

    static Shape shape(Call call) {
        return switch (call) {
            case BROADCAST, BROADCAST_VALUE, SCATTER -> Shape.ONE_TO_ALL;
            case GATHER, REDUCE_TO -> Shape.ALL_TO_ONE;
            case BARRIER, SYNC, COLLECT, FCOLLECT, ALLTOALL, ALLTOALLS -> Shape.ALL_TO_ALL;
            case REDUCE, REDUCE_VALUE, REDUCE_ARRAY, REDUCE_SCATTER, INSCAN, EXSCAN, EXSCAN_VALUE -> Shape.ALL_TO_ALL;
            default -> Shape.NONE;
        };
    }

    /** Whether a member's data goes only to those after it. */
    static boolean isScan(Call call) {
        return call == Call.INSCAN || call == Call.EXSCAN || call == Call.EXSCAN_VALUE;
    }

    /** REDUCE_SCATTER gives reduceScatter, and the forms on plain values share the name of the form on arrays. */
    private static String apiName(Call call) {
        StringBuilder name = new StringBuilder();
        for (String word : Values.name(call).replaceFirst("_(value|array)$", "").split("_")) {
            name.append(name.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1));
        }
        return name.toString();
    }
}
