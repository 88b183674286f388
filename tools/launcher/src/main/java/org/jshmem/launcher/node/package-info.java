/** Starting, watching and cleaning up after the PEs of one host. */
@NullMarked
package org.jshmem.launcher.node;

import org.jspecify.annotations.NullMarked;
