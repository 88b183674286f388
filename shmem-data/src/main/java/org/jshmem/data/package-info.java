/**
 * Data that is spread over the PEs: arrays, grids with their stencils, and files of which each PE handles a part. The
 * results have the same bits on any PE count, transport and CPU.
 */
@NullMarked
package org.jshmem.data;

import org.jspecify.annotations.NullMarked;
