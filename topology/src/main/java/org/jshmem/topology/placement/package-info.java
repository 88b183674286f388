/** Mapping puts PEs on hosts and their parts, ranking numbers them, and binding picks their CPUs. All of it is pure. */
@NullMarked
package org.jshmem.topology.placement;

import org.jspecify.annotations.NullMarked;
