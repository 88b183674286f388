/** What it takes to use a folder that several hosts share. */
@NullMarked
package org.jshmem.mca.files;

import org.jspecify.annotations.NullMarked;
