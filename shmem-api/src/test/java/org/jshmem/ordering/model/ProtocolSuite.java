package org.jshmem.ordering.model;

import java.util.List;

/** Protocols on the heaps of one job. A test sees the classes of a {@link RedirectingClassLoader} through this. */
public interface ProtocolSuite extends AutoCloseable {
    HeapAddresses addresses();

    List<Protocol> protocols();

    @Override
    void close();
}
