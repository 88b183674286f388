/** The jshmem command: one class per subcommand, and the options that they share. */
@NullMarked
package org.jshmem.launcher;

import org.jspecify.annotations.NullMarked;
