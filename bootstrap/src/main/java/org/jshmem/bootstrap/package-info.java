/** How a PE joins a job, exchanges start-up facts with its peers, and learns that the job has ended early. */
@NullMarked
package org.jshmem.bootstrap;

import org.jspecify.annotations.NullMarked;
