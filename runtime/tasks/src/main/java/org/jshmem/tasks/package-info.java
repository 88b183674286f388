/** Shares independent tasks out among PEs, and brings their results together. Start at {@link org.jshmem.tasks.TaskFarm}. */
@NullMarked
package org.jshmem.tasks;

import org.jspecify.annotations.NullMarked;
