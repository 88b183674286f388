/** What {@code jshmem bench} runs: measurements through the public API, each of which checks its results. */
@NullMarked
package org.jshmem.benchmarks;

import org.jspecify.annotations.NullMarked;
