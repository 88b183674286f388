/** What the PEs run: a source file compiled once, a class, a jar or a sample. */
@NullMarked
package org.jshmem.launcher.program;

import org.jspecify.annotations.NullMarked;
