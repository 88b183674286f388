package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jshmem.memheap.HeapMapping;
import org.jspecify.annotations.Nullable;

/** How a PE reaches itself, whatever the {@code spml} list says. */
final class SelfTransport implements Transport {
    private final HeapMapping mapping;
    private final Endpoint endpoint;

    SelfTransport(PeEnvironment me) {
        mapping = me.heap().mapping();
        @Nullable MemorySegment[] heaps = new MemorySegment[me.size()];
        heaps[me.rank()] = mapping.memory();
        endpoint = new DirectEndpoint(heaps);
    }

    @Override
    public String card() {
        return "self";
    }

    @Override
    public Optional<String> tryReach(int pe, String card) {
        return Optional.of("it is another PE");
    }

    @Override
    public Optional<HeapMapping> mapping(int pe) {
        return Optional.of(mapping);
    }

    @Override
    public Endpoint endpoint(TrafficClass traffic) {
        return endpoint;
    }

    @Override
    public void close() {}
}
