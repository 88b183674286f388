/** The boxes of indices that describe tiles and halos, the blocks of a checkpoint and the pieces of a file. */
@NullMarked
package org.jshmem.box;

import org.jspecify.annotations.NullMarked;
