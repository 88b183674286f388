/** What lies behind a checkpoint. Start at {@link org.jshmem.checkpoint.CheckpointCalls}. docs/reference/file-formats.md gives the format. */
@NullMarked
package org.jshmem.checkpoint;

import org.jspecify.annotations.NullMarked;
