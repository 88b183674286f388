package org.jshmem.collectives;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jshmem.spml.Spml;
import org.jshmem.spml.SpmlJob;

/** One thread PE of a test's job. */
record TestPe(Spml spml, Collectives collectives) {
    interface Body {
        void run(TestPe pe) throws Exception;
    }

    /** The transport is shm, tcp, or mixed: shm within pairs of PEs. Settings are written name=value. */
    static void run(int pes, String transport, List<String> settings, Body body) {
        Map<String, String> all = new HashMap<>();
        all.put(
                transport.equals("mixed") ? "spml_shm_group_size" : "spml",
                transport.equals("mixed") ? "2" : transport);
        for (String setting : settings) {
            all.put(setting.split("=")[0], setting.split("=", 2)[1]);
        }
        SpmlJob.run(pes, all, spml -> body.run(new TestPe(spml, Collectives.start(spml))));
    }

    static void run(int pes, String transport, Body body) {
        run(pes, transport, List.of(), body);
    }

    Group world() {
        return collectives.world();
    }

    int rank() {
        return spml.member().rank();
    }

    MemorySegment heap() {
        return spml.member().heap().memory();
    }

    long allocate(long bytes) {
        return SpmlJob.allocate(spml, bytes);
    }

    /** A barrier that is none of the collectives'. */
    void meet() {
        SpmlJob.meet(spml);
    }

    /** Collective on the world: the group of those with the same colour, in order; null for a negative one. */
    Group split(int colour) {
        long[] colours = world().allgatherValue(Call.SPLIT, colour);
        int[] ranks = IntStream.range(0, colours.length)
                .filter(pe -> colours[pe] == colour)
                .toArray();
        return world().split(Call.SPLIT, colour < 0 ? null : ranks);
    }
}
