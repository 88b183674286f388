/** Finds PE 0's hub through the PMI-1 server of Slurm or Hydra. */
@NullMarked
package org.jshmem.bootstrap.pmi;

import org.jspecify.annotations.NullMarked;
