/** The {@code topo} command, the placement options of {@code run}, and their tables and pictures. */
@NullMarked
package org.jshmem.launcher.placement;

import org.jspecify.annotations.NullMarked;
