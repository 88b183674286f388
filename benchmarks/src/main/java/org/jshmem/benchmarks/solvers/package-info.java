/** Sparse matrices and solvers, to set beside PETSc's. */
@NullMarked
package org.jshmem.benchmarks.solvers;

import org.jspecify.annotations.NullMarked;
