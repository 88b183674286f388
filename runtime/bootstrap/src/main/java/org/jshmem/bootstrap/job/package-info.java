/** What the rest of JSHMEM sees of a job: joining it, exchanges, and how it ends. */
@NullMarked
package org.jshmem.bootstrap.job;

import org.jspecify.annotations.NullMarked;
