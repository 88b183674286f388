/** Reaches the PEs of one host by mapping their heap files. */
@NullMarked
package org.jshmem.transport.shm;

import org.jspecify.annotations.NullMarked;
