/** What a machine is made of, and where on it a PE runs. */
@NullMarked
package org.jshmem.topology;

import org.jspecify.annotations.NullMarked;
