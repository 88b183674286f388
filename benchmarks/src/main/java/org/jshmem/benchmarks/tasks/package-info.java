/** Measurements of farms of tasks, and of the global sort. */
@NullMarked
package org.jshmem.benchmarks.tasks;

import org.jspecify.annotations.NullMarked;
