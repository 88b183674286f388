/** A loop's body as a graph of expressions without branches, which is simplified as it is built. */
@NullMarked
package org.jshmem.loops.graph;

import org.jspecify.annotations.NullMarked;
