/** Reads what users type: their files, their spellings of values, and their typing mistakes. */
@NullMarked
package org.jshmem.mca.text;

import org.jspecify.annotations.NullMarked;
