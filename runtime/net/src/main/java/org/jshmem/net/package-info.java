/** What the hub and the TCP transport share: addresses, ports, the job's secret and the handshake that proves it. */
@NullMarked
package org.jshmem.net;

import org.jspecify.annotations.NullMarked;
