package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jshmem.memheap.Mapping;
import org.jspecify.annotations.Nullable;

/** How a PE reaches itself, whatever the {@code spml} list says. */
final class SelfTransport implements Transport {
    private final Mapping mapping;
    private final Endpoint endpoint;

    SelfTransport(Member me) {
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
    public Optional<String> refusal(int pe, String card) {
        return Optional.of("it is another PE");
    }

    @Override
    public Optional<Mapping> mapping(int pe) {
        return Optional.of(mapping);
    }

    @Override
    public Endpoint endpoint(Traffic traffic) {
        return endpoint;
    }

    @Override
    public void close() {}
}
