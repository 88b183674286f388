/** Whole jobs over the transport ofi: on libfabric's tcp provider over loopback, and on software RDMA in a guest. */
package org.jshmem.tests.rdma;
