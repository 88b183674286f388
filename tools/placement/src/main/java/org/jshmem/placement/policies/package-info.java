/** Mapping puts PEs on hosts and their parts, ranking numbers them, and binding picks their CPUs. All of it is pure. */
@NullMarked
package org.jshmem.placement.policies;

import org.jspecify.annotations.NullMarked;
