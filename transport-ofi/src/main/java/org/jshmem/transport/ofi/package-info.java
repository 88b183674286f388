/**
 * RDMA through the system's libfabric. Large puts and gets go straight between registered heaps. All other operations
 * travel as frames, in numbered messages, and the target's CPU applies them.
 *
 * <p>Locks are taken in this order: the poller's, a connection's, and last the {@link org.jshmem.transport.ofi.Fabric}'s,
 * under which every call of the library is made. No thread waits for a peer while it holds one.
 */
@NullMarked
package org.jshmem.transport.ofi;

import org.jspecify.annotations.NullMarked;
