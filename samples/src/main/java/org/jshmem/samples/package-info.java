/**
 * Programs to learn from; samples.tsv lists them. Each is one file that can be copied and run.
 */
@NullMarked
package org.jshmem.samples;

import org.jspecify.annotations.NullMarked;
