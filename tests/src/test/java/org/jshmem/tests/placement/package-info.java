/** Where PEs really run once they are bound, and host lists at their limits. */
package org.jshmem.tests.placement;
