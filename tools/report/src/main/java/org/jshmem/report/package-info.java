/** Turns the files of a run into a summary, tables, a Perfetto trace and a page. */
@NullMarked
package org.jshmem.report;

import org.jspecify.annotations.NullMarked;
