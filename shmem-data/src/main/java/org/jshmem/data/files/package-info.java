/** Files that the PEs of a team read or write together. They are internal, and exported only to the solvers. */
@NullMarked
package org.jshmem.data.files;

import org.jspecify.annotations.NullMarked;
