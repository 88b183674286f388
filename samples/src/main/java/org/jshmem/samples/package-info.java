/**
 * Programs to learn from; samples.tsv lists them. Each is one file that can be copied and run, and so each has its own
 * few lines that read its arguments.
 */
@NullMarked
package org.jshmem.samples;

import org.jspecify.annotations.NullMarked;
