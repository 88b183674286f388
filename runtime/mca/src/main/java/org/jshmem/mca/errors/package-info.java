/** How every module fails, warns, and cleans up after a failure. */
@NullMarked
package org.jshmem.mca.errors;

import org.jspecify.annotations.NullMarked;
