/** Agrona and Chronicle Bytes views of symmetric arrays, for records and text. See {@link org.jshmem.buffers.Buffers}. */
@NullMarked
package org.jshmem.buffers;

import org.jspecify.annotations.NullMarked;
