/**
 * A transport for tests, which delays and reorders all that {@link org.jshmem.spml.Endpoint} allows, and the means to
 * run other tests over it. Shared memory and TCP both keep order, so they hide a missing fence or quiet.
 */
@NullMarked
package org.jshmem.spml.reordering;

import org.jspecify.annotations.NullMarked;
