/** Times collectives over sizes and algorithms. The tuned component's fixed rules come from its results. */
@NullMarked
package org.jshmem.benchmarks.sweep;

import org.jspecify.annotations.NullMarked;
