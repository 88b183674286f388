/** Jobs of processes. Each PE keeps a connection to one hub, which lives in the launcher or in PE 0. */
@NullMarked
package org.jshmem.bootstrap.hub;

import org.jspecify.annotations.NullMarked;
