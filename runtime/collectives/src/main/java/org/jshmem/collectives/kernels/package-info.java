/** The typed loops of reductions. */
@NullMarked
package org.jshmem.collectives.kernels;

import org.jspecify.annotations.NullMarked;
