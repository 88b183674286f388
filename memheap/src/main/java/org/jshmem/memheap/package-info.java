/** Each PE's heap is one sparse mapped file. An address is an offset into it, and pages are committed before use. */
@NullMarked
package org.jshmem.memheap;

import org.jspecify.annotations.NullMarked;
