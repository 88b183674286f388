/** Whole jobs on grids: what their reports and profiles say when PEs wait for each other. */
package org.jshmem.tests.grids;
