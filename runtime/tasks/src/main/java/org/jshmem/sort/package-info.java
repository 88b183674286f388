/** Sorts the items of all PEs of a team. */
@NullMarked
package org.jshmem.sort;

import org.jspecify.annotations.NullMarked;
