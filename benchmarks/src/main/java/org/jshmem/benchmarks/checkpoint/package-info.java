/** Measures saves and restores. It starts jobs of several sizes, so plain {@code java} runs it. */
@NullMarked
package org.jshmem.benchmarks.checkpoint;

import org.jspecify.annotations.NullMarked;
