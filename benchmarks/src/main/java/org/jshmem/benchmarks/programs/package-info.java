/** Whole programs, written as a user would. Those with a twin in kernels.c have its sizes, its data and its checks. */
@NullMarked
package org.jshmem.benchmarks.programs;

import org.jspecify.annotations.NullMarked;
