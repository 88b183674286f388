package org.jshmem.transport.shm;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jshmem.memheap.HeapMapping;
import org.jshmem.spml.DirectEndpoint;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Transport;
import org.jspecify.annotations.Nullable;

/** Maps peers' heaps. A shared host name is not proof enough, since containers may have a /dev/shm each. */
final class ShmTransport implements Transport {
    private final PeEnvironment me;
    private final int groupSize;
    private final String card;
    private final @Nullable HeapMapping[] mappings;
    private final @Nullable MemorySegment[] heaps;
    private final Endpoint endpoint;

    ShmTransport(PeEnvironment me, int groupSize) {
        this.me = me;
        this.groupSize = groupSize;
        this.mappings = new HeapMapping[me.size()];
        this.heaps = new MemorySegment[me.size()];
        this.endpoint = new DirectEndpoint(heaps);
        this.card = me.heap().address();
        me.job().colocated().put(card, me.heap().mapping());
    }

    @Override
    public String card() {
        return card;
    }

    @Override
    public Optional<String> tryReach(int pe, String peerCard) {
        if (!me.site().sameHost(me.sites().get(pe))) {
            return Optional.of("they are on different hosts");
        }
        if (groupSize > 0 && pe / groupSize != me.rank() / groupSize) {
            return Optional.of("spml_shm_group_size=" + groupSize + " keeps them apart");
        }
        try {
            // A thread of this JVM has left its mapping under its card, which spares a lock that all PEs would queue
            // for.
            HeapMapping mapping = me.job().colocated().get(peerCard) instanceof HeapMapping known
                    ? known
                    : me.heap().attach(peerCard);
            mappings[pe] = mapping;
            heaps[pe] = mapping.memory();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of("its heap file cannot be mapped here (" + e + ")");
        }
    }

    @Override
    public Optional<HeapMapping> mapping(int pe) {
        return Optional.ofNullable(mappings[pe]);
    }

    @Override
    public Endpoint endpoint(TrafficClass traffic) {
        return endpoint;
    }

    /** The mappings go with the heap, since PEs that are threads share them. */
    @Override
    public void close() {}
}
