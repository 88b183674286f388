/** Which hosts a job may use, read from options, hostfiles, rankfiles and schedulers. */
@NullMarked
package org.jshmem.placement.hosts;

import org.jspecify.annotations.NullMarked;
