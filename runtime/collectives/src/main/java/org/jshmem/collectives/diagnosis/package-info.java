/** Finds out why a collective call waits: a mismatch, a deadlock across teams, an interrupt or a late PE. */
@NullMarked
package org.jshmem.collectives.diagnosis;

import org.jspecify.annotations.NullMarked;
