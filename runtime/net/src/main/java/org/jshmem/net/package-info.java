/**
 * What the hub and the TCP transport share: addresses, ports, the job's secret, the handshake that proves it, and the
 * encryption of what follows.
 */
@NullMarked
package org.jshmem.net;

import org.jspecify.annotations.NullMarked;
