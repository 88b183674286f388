/** Finds PE 0's hub through a shared folder or a known address, for starters that give only a rank. */
@NullMarked
package org.jshmem.bootstrap.rendezvous;

import org.jspecify.annotations.NullMarked;
