/** Turns the runs that benchmarks/compare recorded into medians, speed-ups, tables and plots. */
@NullMarked
package org.jshmem.benchmarks.summary;

import org.jspecify.annotations.NullMarked;
