/** Sums of doubles with no rounding: the accumulator behind {@code ExactSum}, and the loops that feed it. */
@NullMarked
package org.jshmem.sum;

import org.jspecify.annotations.NullMarked;
