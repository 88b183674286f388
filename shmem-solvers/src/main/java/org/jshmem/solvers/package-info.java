/**
 * Sparse matrices, vectors and iterative solvers. A solve takes the same iterations and gives the same bits on any PE
 * count. Start at {@link org.jshmem.solvers.Solver}. OpenSHMEM has no counterpart.
 */
@NullMarked
package org.jshmem.solvers;

import org.jspecify.annotations.NullMarked;
