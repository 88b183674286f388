/** Teams and their collectives, in byte offsets: what the API calls. */
@NullMarked
package org.jshmem.collectives;

import org.jspecify.annotations.NullMarked;
