/** The helper that stands in for the launcher on another host, and their talk over its stdin and stdout. */
@NullMarked
package org.jshmem.launcher.remote;

import org.jspecify.annotations.NullMarked;
