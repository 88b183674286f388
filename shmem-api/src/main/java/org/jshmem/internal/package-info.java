/**
 * What JSHMEM's own libraries need beyond the public API, to make calls of several steps that behave as one. It is not
 * for programs, and may change in any release.
 */
@NullMarked
package org.jshmem.internal;

import org.jspecify.annotations.NullMarked;
