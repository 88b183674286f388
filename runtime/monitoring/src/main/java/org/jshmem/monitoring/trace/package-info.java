/** One PE's trace: a mapped file that keeps the latest events, and that can be read however the PE ended. */
@NullMarked
package org.jshmem.monitoring.trace;

import org.jspecify.annotations.NullMarked;
