/** Saves and restores: on other PE counts, after failures, beside other jobs, and of what earlier releases saved. */
package org.jshmem.tests.checkpoint;
