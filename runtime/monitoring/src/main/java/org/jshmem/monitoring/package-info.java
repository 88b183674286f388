/** The interposing component: it counts one PE's traffic and times its waits, for the program, files and JFR. */
@NullMarked
package org.jshmem.monitoring;

import org.jspecify.annotations.NullMarked;
