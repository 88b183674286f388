/** A checkpoint's files, as one PE sees them. Nothing here is collective. docs/reference/file-formats.md gives the format. */
@NullMarked
package org.jshmem.checkpoint;

import org.jspecify.annotations.NullMarked;
