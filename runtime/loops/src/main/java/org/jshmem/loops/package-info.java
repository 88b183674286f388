/** Compiles the body of a loop over a grid's points to vector code. It knows nothing of PEs. Start at {@link org.jshmem.loops.LoopSite}. */
@NullMarked
package org.jshmem.loops;

import org.jspecify.annotations.NullMarked;
