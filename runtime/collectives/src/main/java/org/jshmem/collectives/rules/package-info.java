/** Chooses an algorithm for each call: the components, their fixed rules, forced algorithms and Open MPI's rules files. */
@NullMarked
package org.jshmem.collectives.rules;

import org.jspecify.annotations.NullMarked;
