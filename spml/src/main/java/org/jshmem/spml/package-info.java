/**
 * One-sided access to peers' heaps by byte offset. {@link org.jshmem.spml.Spml} chooses a transport per peer, a
 * {@link org.jshmem.spml.Port} carries one context's traffic, and {@link org.jshmem.spml.Waiter} paces every wait.
 */
@NullMarked
package org.jshmem.spml;

import org.jspecify.annotations.NullMarked;
