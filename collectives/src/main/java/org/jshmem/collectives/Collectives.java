package org.jshmem.collectives;

import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.spml.Spml;

/** One PE's predefined groups. */
public final class Collectives {
    private final Group world;
    private final Group shared;

    private Collectives(Group world, Group shared) {
        this.world = world;
        this.shared = shared;
    }

    /** Collective: refuses bad rules, and rules on which the PEs disagree. */
    public static Collectives start(Spml spml) {
        int[] all = IntStream.range(0, spml.member().size()).toArray();
        int[] near = IntStream.of(all).filter(pe -> spml.mapping(pe).isPresent()).toArray();
        return new Collectives(form(spml, all), form(spml, near));
    }

    private static Group form(Spml spml, int[] pes) {
        long block = Group.reserve(spml, pes.length);
        List<String> blocks = spml.member().job().exchange(Long.toString(block));
        return new Group(spml, pes, IntStream.of(pes).mapToLong(pe -> Long.parseLong(blocks.get(pe))).toArray());
    }

    public Group world() {
        return world;
    }

    /** The PEs whose heaps are mapped into this JVM. */
    public Group shared() {
        return shared;
    }
}
