/**
 * One class for each form of collective call. A request holds the call's own arguments and its result, and turns the
 * call into runs of algorithms. A group keeps one of each, so a call allocates nothing.
 */
@NullMarked
package org.jshmem.collectives.requests;

import org.jspecify.annotations.NullMarked;
