package org.jshmem.collectives;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlJob;

/** One thread PE of a test's job. */
record TestPe(Spml spml, PredefinedGroups collectives) {
    interface TestPeBody {
        void run(TestPe pe) throws Exception;
    }

    /** The transport is shm, tcp, or mixed: shm within pairs of PEs. Settings are written name=value. */
    static void run(int pes, String transport, List<String> settings, TestPeBody body) {
        Map<String, String> all = new HashMap<>();
        all.put(
                transport.equals("mixed") ? "spml_shm_group_size" : "spml",
                transport.equals("mixed") ? "2" : transport);
        for (String setting : settings) {
            all.put(setting.split("=")[0], setting.split("=", 2)[1]);
        }
        SpmlJob.run(pes, all, spml -> body.run(new TestPe(spml, PredefinedGroups.start(spml))));
    }

    static void run(int pes, String transport, TestPeBody body) {
        run(pes, transport, List.of(), body);
    }

    CollectiveGroup world() {
        return collectives.world();
    }

    int rank() {
        return spml.environment().rank();
    }

    MemorySegment heap() {
        return spml.environment().heap().memory();
    }

    long allocate(long bytes) {
        return SpmlJob.allocate(spml, bytes);
    }

    /** A barrier that is none of the collectives'. */
    void meet() {
        SpmlJob.meet(spml);
    }

    /** Collective on the world: the group of those with the same colour, in order; null for a negative one. */
    CollectiveGroup split(int colour) {
        long[] colours = world().allgatherValue(CollectiveCall.SPLIT, colour);
        int[] ranks = IntStream.range(0, colours.length)
                .filter(pe -> colours[pe] == colour)
                .toArray();
        return world().split(CollectiveCall.SPLIT, colour < 0 ? null : ranks);
    }
}
