/** What the public types share: a PE's state, its allocations, transfers and waits. It is not API. */
@NullMarked
package org.jshmem.runtime;

import org.jspecify.annotations.NullMarked;
