/** What one PE counted, as values, and the two files that hold them: Open MPI's and our own. */
@NullMarked
package org.jshmem.monitoring.profile;

import org.jspecify.annotations.NullMarked;
