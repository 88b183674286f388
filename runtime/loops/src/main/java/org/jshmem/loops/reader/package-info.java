/** Reads a body's bytecode into a graph, by running it on expressions instead of on values. */
@NullMarked
package org.jshmem.loops.reader;

import org.jspecify.annotations.NullMarked;
