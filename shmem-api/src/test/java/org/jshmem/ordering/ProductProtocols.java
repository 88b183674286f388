package org.jshmem.ordering;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.ArrayProtocols;
import org.jshmem.OpenJob;
import org.jshmem.mailbox.MailboxProtocols;
import org.jshmem.ordering.model.HeapAddresses;
import org.jshmem.ordering.model.Protocol;
import org.jshmem.ordering.model.ProtocolSuite;

/** All the product's protocols, in one real job. */
public final class ProductProtocols implements ProtocolSuite {
    private static final int PES = 3;

    private final OpenJob job = new OpenJob(PES);

    @Override
    public HeapAddresses addresses() {
        return new HeapAddresses(IntStream.range(0, PES)
                .mapToObj(owner -> IntStream.range(0, PES)
                        .mapToObj(pe -> job.runtime(pe).defaultPort.direct(owner))
                        .toList())
                .toList());
    }

    @Override
    public List<Protocol> protocols() {
        return Stream.of(
                        new ArrayProtocols(job).all(),
                        new CollectiveProtocols(job).all(),
                        new MailboxProtocols(job).all())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void close() {
        job.close();
    }
}
