/**
 * The OpenSHMEM API. N processing elements (PEs) run one program; each reads, writes and updates the others' symmetric
 * arrays without their taking part. Start at {@link org.jshmem.Shmem}.
 */
@NullMarked
package org.jshmem;

import org.jspecify.annotations.NullMarked;
