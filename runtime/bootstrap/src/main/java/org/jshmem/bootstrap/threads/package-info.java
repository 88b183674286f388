/** Jobs whose PEs are threads of one JVM. */
@NullMarked
package org.jshmem.bootstrap.threads;

import org.jspecify.annotations.NullMarked;
