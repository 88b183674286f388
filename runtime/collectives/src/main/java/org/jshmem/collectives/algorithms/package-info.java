/**
 * One class per algorithm, over shared helpers for trees, rings and hypercubes. Names are Open MPI's. Each works for any
 * number of PEs, and keeps to bounded scratch space by working in segments.
 */
@NullMarked
package org.jshmem.collectives.algorithms;

import org.jspecify.annotations.NullMarked;
