/** Carries frames over non-blocking sockets. The agent makes all connections, each on its first use. */
@NullMarked
package org.jshmem.transport.tcp;

import org.jspecify.annotations.NullMarked;
