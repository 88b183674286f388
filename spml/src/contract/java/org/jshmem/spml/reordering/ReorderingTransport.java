package org.jshmem.spml.reordering;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jshmem.spml.DirectEndpoint;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Transport;
import org.jspecify.annotations.Nullable;

/** Maps its peers' heaps, but does not say so. So every operation comes to its endpoints, as over a network. */
final class ReorderingTransport implements Transport {
    private final PeEnvironment me;
    private final @Nullable MemorySegment[] heaps;
    private final DeliverySchedule schedule;

    ReorderingTransport(PeEnvironment me, long seed) {
        this.me = me;
        this.heaps = new MemorySegment[me.size()];
        this.schedule = new DeliverySchedule(seed * me.size() + me.rank());
    }

    @Override
    public String card() {
        return me.heap().address();
    }

    @Override
    public Optional<String> tryReach(int pe, String card) {
        try {
            heaps[pe] = me.heap().attach(card).memory();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }

    @Override
    public void start() {
        me.waiter().addTransport(schedule);
        schedule.start();
    }

    @Override
    public Endpoint endpoint(TrafficClass traffic) {
        return new ReorderingEndpoint(new DirectEndpoint(heaps), schedule, me);
    }

    @Override
    public void close() {
        schedule.close();
    }
}
