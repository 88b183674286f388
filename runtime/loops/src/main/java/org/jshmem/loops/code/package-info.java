/** Orders a graph into steps, writes their bytecode, and runs them on blocks of points. */
@NullMarked
package org.jshmem.loops.code;

import org.jspecify.annotations.NullMarked;
