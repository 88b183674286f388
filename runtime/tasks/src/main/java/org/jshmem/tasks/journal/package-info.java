/** The files that keep finished tasks' results, which docs/reference/file-formats.md defines. Nothing here communicates. */
@NullMarked
package org.jshmem.tasks.journal;

import org.jspecify.annotations.NullMarked;
