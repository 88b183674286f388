package org.jshmem.collectives.requests;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.Request;
import org.jshmem.collectives.kernels.Reduction;
import org.jshmem.collectives.rules.Collective;
import org.jshmem.collectives.rules.Decisions;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Pacer;
import org.jshmem.collectives.wire.Scratch;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.collectives.wire.Wire;

/** What all requests of one group work with. */
public final class GroupResources {
    final MemorySegment heap;
    final Decisions decisions;
    final Scratch scratch;
    final Wire wire;
    final Crew crew;
    final Reduction reduction = new Reduction();
    final Request arguments = new Request();
    private final Algorithm barrier;

    public GroupResources(Seat seat, Pacer pacer, Decisions decisions) {
        this.heap = seat.heap();
        this.decisions = decisions;
        this.scratch = new Scratch(seat);
        this.barrier = decisions.choose(Collective.BARRIER, 0, 0).algorithm();
        this.wire = new Wire(seat, pacer, this::barrier);
        this.crew = new Crew(seat, wire, reduction, scratch);
    }

    public Wire wire() {
        return wire;
    }

    public void release() {
        scratch.release();
    }

    private void barrier() {
        barrier.run(crew, arguments);
    }
}
